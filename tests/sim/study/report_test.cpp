#include <doctest/doctest.h>
#include <unistd.h>

#include <boost/property_tree/xml_parser.hpp>
#include <roadsense/policy.hpp>

#include "tests/sim/study/studies.hpp"

using namespace roadsense;
using namespace roadsense::test;

namespace {

class Parks : public Policy {
  Walk plan(const AgentView& /*agent*/, const Inbox& /*inbox*/, Random& /*random*/) override {
    return {};
  }
};

/// What inspect_page.js finds once Chromium has laid the page out.
std::string inspect(const std::filesystem::path& page) {
  const Scratch scratch;
  const std::string script = read_file(source_dir() / "tests/sim/study/inspect_page.js");
  const auto copy = scratch.write("page.html", read_file(page) + "<script>" + script + "</script>");
  Words chromium{"chromium",
                 "--headless",
                 "--disable-gpu",
                 "--disable-quic",
                 "--no-first-run",
                 "--disable-background-networking",
                 "--disable-component-update",
                 "--disable-sync",
                 "--window-size=1200,900",
                 "--user-data-dir=" + (scratch / "profile").string()};
  if (geteuid() == 0) chromium.emplace_back("--no-sandbox");
  const Outcome outcome = run_program(chromium + Words{"--dump-dom", "file://" + copy.string()});
  REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
  const std::size_t body = outcome.out.find("<body>") + std::string_view("<body>").size();
  return outcome.out.substr(body, std::min<std::size_t>(outcome.out.rfind("</body>") - body, 2000));
}

}  // namespace

TEST_CASE("a study's report is legible in Chromium, and shows a policy named <script> as text") {
  const Scratch scratch;
  Registry registry;
  registry.add<Parks>("<script>");
  const Words words{"compare",  scratch.write("a&b.yaml", kSmallCity),
                    "--vary",   "policy=<script>,random,{name: greedy-variance, lookahead: 3}",
                    "--vary",   "fleet.agents=2,3,40",
                    "--seeds",  "3",
                    "--target", "rmse=9",
                    "--out",    scratch / "study"};
  REQUIRE(run_with(registry, words) == 0);
  CHECK(inspect(scratch / "study/report.html") == "6 charts; 12 maps");

  int charts = 0;
  for (const auto& file : std::filesystem::directory_iterator(scratch / "study")) {
    if (file.path().extension() != ".svg") continue;
    boost::property_tree::ptree drawing;
    read_xml(file.path(), drawing);
    const auto names_it = [](const auto& node) {
      return node.second.data().starts_with("<script>");
    };
    CHECK(std::any_of(drawing.get_child("svg").begin(), drawing.get_child("svg").end(), names_it));
    ++charts;
  }
  CHECK(charts == 6);
}

TEST_CASE("a run's report is legible in Chromium, and shows a segment named <script> as text") {
  const Scratch scratch;
  scratch.write("segments.csv", "id,x,y\n<script>,0,0\nb,100,0\nc,0,100\n");
  scratch.write("links.csv", "from,to\n<script>,b\nb,c\nc,<script>\n");
  const auto scenario = scratch.write("ring.yaml", R"(
network: {segments: segments.csv, links: links.csv}
time: {duration: 30min}
fleet: {agents: 1, start: ["<script>"]}
)");
  REQUIRE(run_roadsense({"run", scenario, "--out", scratch / "run"}).status == 0);
  CHECK(inspect(scratch / "run/report.html") == "2 charts; 4 maps");
}
