#include <doctest/doctest.h>
#include <unistd.h>

#include <fmt/format.h>
#include <boost/algorithm/string/replace.hpp>
#include <boost/property_tree/xml_parser.hpp>
#include <cmath>
#include <roadsense/policy.hpp>

#include "sim/io/network/read_network.hpp"
#include "sim/render/map/step_traffic.hpp"
#include "sim/study/report/figure_data.hpp"
#include "sim/study/report/road_figure.hpp"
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
  std::string html = read_file(page);
  const auto copy = scratch.write(
      "page.html", html.insert(html.find("<style>"), "<script>" + script + "</script>"));
  Words chromium{"chromium",
                 "--headless",
                 "--disable-gpu",
                 "--disable-quic",
                 "--no-first-run",
                 "--disable-background-networking",
                 "--disable-component-update",
                 "--disable-sync",
                 "--window-size=1200,900",
                 "--virtual-time-budget=5000",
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
  const std::string found = inspect(scratch / "study/report.html");
  CHECK(found.c_str() == doctest::Contains("6 charts; 6 layers; roads "));
  CHECK(found.c_str() == doctest::Contains("hover agent_rmse"));
  // The captions of the two entries that play side by side.
  CHECK(found.c_str() == doctest::Contains("greedy-variance"));
  CHECK(found.c_str() == doctest::Contains("random"));
  CHECK(read_file(scratch / "study/bytes-sent.svg").find(">3 cars<") != std::string::npos);

  int charts = 0;
  for (const auto& file : std::filesystem::directory_iterator(scratch / "study")) {
    if (file.path().extension() != ".svg") continue;
    boost::property_tree::ptree drawing;
    read_xml(file.path(), drawing);
    const auto names_it = [](const auto& node) {
      return node.second.data().starts_with("<script>");
    };
    CHECK(std::any_of(drawing.get_child("svg").begin(), drawing.get_child("svg").end(), names_it));
    CHECK(read_file(std::filesystem::path(file).replace_extension(".pdf")).starts_with("%PDF"));
    ++charts;
  }
  CHECK(charts == 6);
}

TEST_CASE("a run's and a plan's maps work in Chromium, and a street named <script> stays text") {
  const Scratch scratch;
  scratch.write("segments.csv",
                "id,x,y,name\n<script>,0,0,<script>\n"
                "b,900,0,</script><script>injected=1</script>\nc,0,900,<script>\n");
  scratch.write("links.csv", "from,to\n<script>,b\nb,c\nc,<script>\n");
  const auto scenario = scratch.write("ring.yaml", R"(
network: {segments: segments.csv, links: links.csv}
time: {duration: 30min}
fleet: {agents: 1, start: ["<script>"]}
events: [{at: 5min, incident: b}]
score: {routes: [[b, "<script>"]]}
)");
  const std::string roads = "roads </script><script>injected=1</script>,<script>";
  const auto as_markup = [](const std::string& text) {
    return boost::replace_all_copy(boost::replace_all_copy(text, "<", "&lt;"), ">", "&gt;");
  };
  REQUIRE(run_roadsense({"run", scenario, "--out", scratch / "run"}).status == 0);
  CHECK(inspect(scratch / "run/report.html").c_str() ==
        doctest::Contains(as_markup("2 charts; 6 layers; " + roads + " |").c_str()));
  REQUIRE(run_roadsense({"place", scenario, "--count", "2", "--out", scratch / "plan"}).status ==
          0);
  CHECK(inspect(scratch / "plan/report.html").c_str() ==
        doctest::Contains(as_markup("1 charts; 2 layers; " + roads + " |").c_str()));
}

TEST_CASE(
    "a report has the basemap, traffic, groups, closures and a diagram, and a place named <script> "
    "stays text") {
  const Scratch scratch;
  std::string osm =
      R"(<osm><node id="90" lon="0.001" lat="0.003"><tag k="place" v="town"/><tag k="name" v="&lt;script>"/></node>)";
  for (int i = 0; i < 9; ++i)
    osm += fmt::format(R"(<node id="{}" lon="{}" lat="{}">{}</node>)", i + 1, 0.002 * (i % 3),
                       0.002 * std::floor(i / 3.0),
                       i == 4 ? R"(<tag k="highway" v="traffic_signals"/>)" : "");
  const auto way = [&](const std::string& nodes, const char* tags) {
    osm += fmt::format(R"(<way id="{}">{})", nodes, tags);
    for (const char node : nodes) osm += fmt::format(R"(<nd ref="{}"/>)", node);
    osm += "</way>";
  };
  for (const char* nodes : {"123", "456", "789", "147", "258", "369"})
    way(nodes, R"(<tag k="highway" v="primary"/><tag k="name" v="&lt;script> Road"/>)");
  way("23652", R"(<tag k="natural" v="water"/>)");
  const NetworkOptions town{.file = scratch.write("town.osm", osm + "</osm>")};
  const std::string id = read_network(town, [](const std::string&) {}).network.segment(0).id;
  const auto scenario = scratch.write("town.yaml", fmt::format(R"(
network: {{file: town.osm}}
time: {{start: "08:00", duration: 6min}}
fleet: [{{agents: 2}}, {{agents: 1, policy: stationary}}]
events: [{{at: 1min, close: "{0}"}}, {{at: 4min, reopen: "{0}"}}]
)",
                                                               id));
  REQUIRE(run_roadsense({"run", scenario, "--no-title", "--out", scratch / "run"}).status == 0);
  const std::string found = inspect(scratch / "run/report.html");
  for (const std::string& part :
       Words{"2 charts; 7 layers; roads &lt;script&gt; Road |",
             "key cars,detectors,other traffic,closed", "credit © OpenStreetMap", "1 diagrams",
             "Closures", "written &lt;script&gt;,",
             css(style_of(Basemap::Kind::water, kLightTheme).colour), css(colour_of(Light::red))}) {
    CHECK(found.c_str() == doctest::Contains(part.c_str()));
  }
  CHECK(read_file(scratch / "run/report.html").find(">08:04</td>") != std::string::npos);
  CHECK(read_file(scratch / "run/report.html").find(">Error over time</text>") !=
        std::string::npos);
  CHECK(read_file(scratch / "run/over-time.svg").find(">Error over time</text>") ==
        std::string::npos);
}

TEST_CASE("a map of any network stays small, and keeps its main roads") {
  std::vector<Segment> segments;
  for (int s = 0; s < 70'000; ++s) {
    const double x = 100.0 * (s % 300);
    const double y = s / 3.0;
    segments.push_back({.id = std::string(60, '<') + std::to_string(s),
                        .name = s == 0 ? "High Street" : "",
                        .shape = {{x, y}, {x + 100, y}},
                        .road_class = s == 0 ? RoadClass::primary : RoadClass::residential});
  }
  const Network network(std::move(segments), {});
  const auto basemap = std::make_shared<Basemap>();
  for (std::size_t i = 0; i < network.size(); ++i)
    basemap->features.push_back(
        {i % 2 == 0 ? Basemap::Kind::park : Basemap::Kind::building, {network.segment(i).shape}});
  RoadFigure figure(network, basemap);
  const std::vector<double> values(network.size(), 1);
  for (std::size_t frame = 0; frame < figure.most_frames(); ++frame) {
    figure.add_frame("07:00");
    for (const char* title : {"a", "b", "c", "d"})
      figure.add(amount_layer(title, "", values, 1), "");
  }
  const std::string html = figure.html("", 0, "");
  CHECK(html.size() < 9'000'000);
  CHECK(html.find("High Street") != std::string::npos);
  CHECK(figure.omission().c_str() == doctest::Contains("of the 70,000 segments"));
  CHECK(figure.omission().c_str() == doctest::Contains("no buildings"));
}

TEST_CASE("a study has one ranking, by a car's own map, in print, in its report and in its table") {
  const Scratch scratch;
  const auto compare = [&](const std::string& vary, const std::string& out) {
    return run_roadsense({"compare", scratch.write("city.yaml", kSmallCity), "--set",
                          "policy=random", "--set", "fleet.agents=6", "--vary", vary, "--seeds",
                          "3", "--out", scratch / out})
        .out;
  };
  const std::string printed = compare("fusion=local,d2fas", "fusion");
  CHECK(printed.c_str() == doctest::Contains("Ranked by agent_rmse"));
  CHECK(read_file(scratch / "fusion/report.html").find("d2fas comes first") != std::string::npos);
  const auto first = read_csv(scratch / "fusion/ranking.csv").at(0);
  CHECK(first.at("metric") == "agent_rmse");
  CHECK(first.at("fusion") == "d2fas");
  CHECK(printed.c_str() ==
        doctest::Contains(fmt::format(" {:.2f} ", std::stod(first.at("mean"))).c_str()));
}

TEST_CASE(
    "a run lists every road and incident, and exports points that are drawn as lines as lines") {
  const Scratch scratch;
  scratch.write("segments.csv",
                "id,latitude,longitude\na,56,10\nb,56,10.01\nc,56.01,10\nd,57,10\n");
  scratch.write("links.csv", "from,to\na,b\nb,c\nc,a\n");
  const auto scenario = scratch.write("ring.yaml", R"(
network: {segments: segments.csv, links: links.csv}
traffic: {incident_rate: 0}
time: {start: "07:00", duration: 30min}
fleet: {agents: 1, start: [a], motion: hop}
policy: patrol
events: [{at: 5min, incident: a}, {at: 6min, incident: d}]
)");
  REQUIRE(run_roadsense({"run", scenario, "--out", scratch / "run"}).status == 0);
  const std::vector<CsvRow> roads = read_csv(scratch / "run/segments.csv");
  CHECK(roads.at(0).at("readings") == "10");
  CHECK(roads.at(0).at("mean_age_s") == "60");
  CHECK(roads.at(0).at("end_time") == "07:30");
  CHECK(roads.at(3).at("readings") == "0");
  const std::vector<CsvRow> incidents = read_csv(scratch / "run/incidents.csv");
  CHECK(incidents.at(0).at("seen_s") == "360");
  CHECK(incidents.at(1).at("seen") == "false");
  const std::string features = read_file(scratch / "run/segments.geojson");
  for (const char* part : {R"("id":"a","geometry":{"type":"LineString")",
                           R"("id":"d","geometry":{"type":"Point")", R"("start_time":"07:00")"}) {
    CHECK(features.c_str() == doctest::Contains(part));
  }
}
