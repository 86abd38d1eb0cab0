#include <doctest/doctest.h>

#include <set>

#include "sim/render/map/view_options.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/program.hpp"

using namespace roadsense;
using doctest::Contains;
using Words = std::vector<std::string>;

namespace {

std::string town() { return test::source_dir() / "tests/sim/playback/town.yaml"; }

test::Outcome view_without_display(const std::string& what, const Words& options) {
  Words command{"env", "-u", "DISPLAY", test::build_dir() / "roadsense", "view", what};
  command.insert(command.end(), options.begin(), options.end());
  return test::run_program(command);
}

/// Red, green and blue of each pixel.
std::string screenshot(const std::string& what, Words options) {
  const test::Scratch folder;
  options.insert(options.end(), {"--size", "640x400", "--screenshot", folder / "a.png"});
  const test::Outcome outcome = view_without_display(what, options);
  REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
  std::string pixels =
      test::run_program({"ffmpeg", "-i", folder / "a.png", "-f", "rawvideo", "-"}).out;
  REQUIRE(pixels.size() == 640 * 400 * 3);
  return pixels;
}

/// Of the channels that differ by more than rounding.
double differing_share(const std::string& a, const std::string& b) {
  double count = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    count += std::abs(static_cast<unsigned char>(a[i]) - static_cast<unsigned char>(b[i])) > 12;
  }
  return count / static_cast<double>(a.size());
}

}  // namespace

TEST_CASE("with no display, each layer and overlay gives a picture of its own") {
  const test::Scratch run;
  const std::string together = "policy={name: max-entropy, epsilon: 0, replan: true}";
  // Cars that hop all plan at every step, so the last has a group to show.
  REQUIRE(test::run_roadsense({"run", town(), "--set", together, "--set", "fusion=d2fas-plus",
                               "--set", "fleet.motion=hop", "--out", run.path()})
              .status == 0);
  std::set<std::string> pictures;
  for (const std::string_view layer : kLayerNames) {
    pictures.insert(screenshot(run.path(), {"--layer", std::string(layer), "--show", "none"}));
  }
  for (const std::string_view overlay : kOverlayNames) {
    pictures.insert(screenshot(run.path(), {"--show", std::string(overlay)}));
  }
  pictures.insert(screenshot(run.path(), {"--show", "none", "--red-green"}));
  CHECK(pictures.size() == kLayerNames.size() + kOverlayNames.size() + 1);
}

TEST_CASE("a replay looks like the live run at the same step") {
  const test::Scratch run;
  REQUIRE(test::run_roadsense({"run", town(), "--out", run.path()}).status == 0);
  const std::string live = screenshot(town(), {"--at-step", "9"});
  CHECK(differing_share(live, screenshot(run.path(), {"--at-step", "9"})) < 0.001);
  CHECK(differing_share(live, screenshot(run.path(), {"--at-step", "15"})) > 0.01);
}

TEST_CASE("the basemap, names, a route and another run each change the picture") {
  const test::Scratch open;
  const test::Scratch closed;
  REQUIRE(test::run_roadsense({"run", town(), "--out", open.path()}).status == 0);
  REQUIRE(test::run_roadsense({"run", town(), "--set", "events=[{at: 1min, close: s7}]",
                               "--no-basemap", "--out", closed.path()})
              .status == 0);
  std::set<std::string> pictures;
  const std::vector<Words> ways{{},
                                {"--no-basemap"},
                                {"--no-names"},
                                {"--street", "mill"},
                                {"--zoom", "3"},
                                {"--route", "Market Road"},
                                {"--route", "s1,s9"},
                                {"--against", closed.path()},
                                {"--against", closed.path(), "--difference"}};
  for (const Words& options : ways) pictures.insert(screenshot(open.path(), options));
  CHECK(pictures.size() == ways.size());
  CHECK((screenshot(closed.path(), {}) == screenshot(closed.path(), {"--no-basemap"})));

  const std::string elsewhere = test::source_dir() / "tests/fixtures/release-2/run";
  const test::Outcome outcome =
      view_without_display(open.path(), {"--against", elsewhere, "--screenshot", open / "a.png"});
  CHECK(outcome.status == 2);
  CHECK(outcome.err.c_str() == Contains("not on the same roads"));
  CHECK(differing_share(screenshot(elsewhere, {"--layer", "volume"}), screenshot(elsewhere, {})) >
        0);
}

TEST_CASE("an agent out of earshot has a map of its own") {
  const auto seen_by = [](const char* agent) {
    return screenshot(town(), {"--set", "radio.loss=1", "--set", "fleet.motion=hop", "--layer",
                               "uncertainty", "--agent", agent, "--no-names"});
  };
  CHECK(differing_share(seen_by("0"), seen_by("1")) > 0.02);
}

TEST_CASE("a recording has the asked size, and the frames of its steps at the asked speed") {
  const test::Scratch folder;
  const auto recorded = [&](const std::string& name) {
    const test::Outcome outcome =
        view_without_display(town(), {"--record", folder / name, "--size", "320x200", "--at-step",
                                      "2", "--to-step", "7", "--speed", "10"});
    REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
    return test::run_program({"ffprobe", "-count_frames", "-show_entries",
                              "stream=codec_name,width,height,nb_read_frames", "-of", "csv=p=0",
                              folder / name})
        .out;
  };
  CHECK(recorded("-rush: 100%d.gif") == "gif,320,200,11\n");
  CHECK(recorded("rush.MP4") == "h264,320,200,16\n");
}

TEST_CASE("a recording without ffmpeg says what is missing") {
  const test::Scratch folder;
  const test::Outcome outcome =
      test::run_program({"env", "PATH=" + folder.path().string(), test::build_dir() / "roadsense",
                         "view", town(), "--record", folder / "a.gif"});
  CHECK(outcome.status == 2);
  CHECK(outcome.err.c_str() == Contains("needs the program ffmpeg"));
  CHECK(std::filesystem::is_empty(folder.path()));
}

TEST_CASE("a wrong option is named, and an earlier picture stays") {
  const test::Scratch folder;
  const std::string earlier = folder.write("a.png", "earlier");
  for (Words wrong : std::vector<Words>{{"--layer", "speed"},
                                        {"--show", "trails,wakes"},
                                        {"--size", "640"},
                                        {"--size", "640x0"},
                                        {"--at-step", "20"},
                                        {"--to-step", "3"},
                                        {"--agent", "3"},
                                        {"--speed", "0"},
                                        {"--zoom", "0"},
                                        {"--street", "Nowhere"},
                                        {"--route", "s1,s999"},
                                        {"--difference"},
                                        {"--speed", "nan"},
                                        {"--ui-scale", "nan"},
                                        {"--save", folder / "a.yaml"},
                                        {"--record", folder / "a.avi"}}) {
    CAPTURE(wrong[0]);
    wrong.insert(wrong.end(), {"--screenshot", earlier});
    const test::Outcome outcome = view_without_display(town(), wrong);
    CHECK(outcome.status == 2);
    CHECK(outcome.err.c_str() == Contains(wrong[0].c_str()));
  }
  CHECK(test::read_file(earlier) == "earlier");
}

TEST_CASE("with no display, view says so and points to run") {
  const test::Outcome outcome = view_without_display("city", {});
  CHECK(outcome.status == 2);
  CHECK(outcome.err.c_str() == Contains("`roadsense run"));
  CHECK((outcome.err.c_str() == Contains("no display") ||
         outcome.err.c_str() == Contains("without the window")));
}
