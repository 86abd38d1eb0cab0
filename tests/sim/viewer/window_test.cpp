// The real window on an Xvfb, driven by xdotool. Its title tells its state.
#include <doctest/doctest.h>

#include <algorithm>
#include <csignal>
#include <sstream>

#include "sim/playback/experiments.hpp"
#include "sim/playback/pictures.hpp"
#include "sim/render/map/overlays.hpp"
#include "sim/render/map/step_traffic.hpp"
#include "sim/scenario/load.hpp"
#include "tests/sim/viewer/virtual_screen.hpp"

using namespace roadsense;
using test::eventually;
using Words = std::vector<std::string>;

namespace {

// Where things are in a window of 1280 by 720.
constexpr Box kMap{0, 0, 976, 673};
constexpr Pixel kOpenGround{20, 500};
constexpr Pixel kPlayButton{31, 696};
constexpr Pixel kStepButton{111, 696};
constexpr Pixel kTimelineMiddle{390, 696};
constexpr Pixel kTruthButton{1127, 45};
constexpr Pixel kPolicyList{1160, 527};
constexpr Pixel kLossSliderMiddle{1169, 583};

std::string town() { return test::source_dir() / "tests/sim/playback/town.yaml"; }

const test::VirtualScreen& screen() {
  static const test::VirtualScreen one(1280, 720);
  return one;
}

std::string xdotool(const std::string& words) {
  Words command{"xdotool"};
  std::istringstream split(words);
  for (std::string word; split >> word;) command.push_back(word);
  return test::run_program(command).out;
}

std::string to(Pixel at) {
  return "mousemove " + std::to_string(static_cast<int>(at.x)) + " " +
         std::to_string(static_cast<int>(at.y));
}

void click(Pixel at) { xdotool(to(at) + " click 1"); }
void press(const std::string& keys) { xdotool("key " + keys); }
std::string title() { return xdotool("search --name roadsense getwindowname"); }

void await_title(const std::string& part) {
  REQUIRE_MESSAGE(eventually([&] { return title().find(part) != std::string::npos; }),
                  "wanted '" << part << "' in " << title());
}

/// `roadsense view`, paused on step 0 unless the options say otherwise.
struct Session : test::Background {
  explicit Session(const Words& arguments = {town(), "--at-step", "0"})
      : Background(command(arguments)) {
    await_title("step ");
    xdotool(to(kOpenGround));
  }

  static Words command(Words arguments) {
    screen();
    arguments.insert(arguments.begin(), {test::build_dir() / "roadsense", "view"});
    return arguments;
  }

  test::Outcome quit() {
    press("q");
    test::Outcome outcome = finish();
    REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
    return outcome;
  }
};

/// The same run with no window, which says what the window should show where.
class Twin {
 public:
  explicit Twin(std::size_t step) {
    await_position(session.player, step, [](std::size_t) {});
    session.view.overlays = {};
    session.compose(kMap, 1);
  }

  Camera camera() const { return session.viewpoint.cameras().front(); }
  Pixel middle_of(SegmentIndex s) const { return session.roads.middle_of(s, camera()); }

  /// Main roads in view with no agent or vehicle near their middles.
  std::vector<SegmentIndex> clear_roads() const {
    std::vector<SegmentIndex> roads;
    for (SegmentIndex s = 0; s < session.scene_info.network->size(); ++s) {
      const Pixel at = middle_of(s);
      if (session.roads.width_of(s, camera()) >= 4 && Box{290, 90, 660, 500}.holds(at) &&
          !agent_at(session.scene(), at, camera()) && !has_vehicle_near(at)) {
        roads.push_back(s);
      }
    }
    REQUIRE(roads.size() >= 4);
    return roads;
  }

  /// Whether the window comes to show each clear road in its place and its colour.
  bool appears(LayerKind kind) {
    session.view.layer = kind;
    const Layer layer = layers_of(session.scene()).front();
    const std::vector<SegmentIndex> roads = clear_roads();
    return eventually([&] {
      const test::Shot shot = screen().shot();
      return std::all_of(roads.begin(), roads.end(), [&](SegmentIndex s) {
        return shot.at(middle_of(s)) == layer.colour_of(layer.values[s]);
      });
    });
  }

 private:
  bool has_vehicle_near(Pixel at) const {
    Picture picture(8, 8);
    Camera around = camera();
    around.centre = around.to_ground(at);
    around.pane = picture.area();
    draw_traffic(picture, session.scene(), 0, around);
    return picture.pixels() != Picture(8, 8).pixels();
  }

  Registry registry_;
  std::shared_ptr<const Setup> setup_ =
      SetupCache().prepare(load_scenario(town(), {}, registry_), [](const std::string&) {});

 public:
  ViewSession session{make_scene_info(*setup_, 20), Player(simulations_of(setup_, registry_))};
};

bool comes_to_hold(Box box, Colour colour, std::ptrdiff_t least_pixels) {
  return eventually([&] {
    const std::vector<Colour> part = screen().shot().part(box);
    return std::count(part.begin(), part.end(), colour) >= least_pixels;
  });
}

Box around(Pixel at) { return {at.x - 8, at.y - 8, 16, 16}; }

/// The line of scores that `run` and `view` print.
std::string scores_in(const std::string& printed) {
  const std::size_t start = printed.find("rmse");
  REQUIRE(start != std::string::npos);
  return printed.substr(start, printed.find('\n', start) - start);
}

std::string headless_scores(const std::string& scenario) {
  const test::Scratch out;
  return scores_in(test::run_roadsense({"run", scenario, "--out", out.path()}).out);
}

}  // namespace

TEST_CASE("keys and buttons play, pause, step and scrub, and the scores are the headless run's") {
  Session session({town(), "--speed", "0.125"});
  await_title("playing");
  press("space");
  await_title("paused");
  press("Home");
  await_title("step 0, paused");
  press("Right Right Right");
  await_title("step 3, paused");
  press("Left");
  await_title("step 2, paused");
  click(kStepButton);
  await_title("step 3, paused");
  click(kTimelineMiddle);
  await_title("step 10, paused");
  press("shift+r");
  await_title("step 0, paused");
  press("--repeat 10 bracketright");
  click(kPlayButton);
  await_title("step 19, finished");
  CHECK(scores_in(session.quit().out) == headless_scores(town()));
}

TEST_CASE("each layer colours the roads by its own values") {
  const Session session({town(), "--at-step", "8", "--show", "none", "--no-names"});
  Twin twin(8);
  CHECK(twin.appears(LayerKind::predicted));
  click(kTruthButton);
  CHECK(twin.appears(LayerKind::truth));
  press("3");
  CHECK(twin.appears(LayerKind::uncertainty));
  press("4");
  CHECK(twin.appears(LayerKind::error));
  press("5");
  CHECK(twin.appears(LayerKind::last_visit));
  press("9");
  CHECK(twin.appears(LayerKind::volume));
  press("6");
  await_title("side-by-side");
  CHECK(comes_to_hold({kMap.width / 2, 0, 1, kMap.height}, theme::kRule, 600));
}

TEST_CASE("the wheel zooms at the pointer, a drag pans, F fits, and the map follows a resize") {
  const Session session({town(), "--at-step", "0", "--show", "none", "--no-names"});
  Twin twin(0);
  xdotool(to({400, 300}) + " click 4 click 4");
  twin.session.viewpoint.zoom(1.25 * 1.25, {400, 300});
  // The pointer's card would cover roads.
  xdotool(to({1200, 700}));
  CHECK(twin.appears(LayerKind::predicted));

  xdotool(to({500, 300}) + " mousedown 1 " + to({560, 340}) + " mouseup 1 " + to({1200, 700}));
  twin.session.viewpoint.drag({60, 40});
  CHECK(twin.appears(LayerKind::predicted));

  press("f");
  twin.session.viewpoint.fit();
  CHECK(twin.appears(LayerKind::predicted));

  xdotool("search --name roadsense windowsize 1100 700");
  twin.session.compose({0, 0, 1100 - 304, 700 - 47}, 1);
  CHECK(twin.appears(LayerKind::predicted));
}

TEST_CASE("a click chooses a road or an agent, and the help covers the map") {
  const Session session({town(), "--at-step", "4", "--show", "none", "--no-names"});
  Twin twin(4);
  const SegmentIndex road = twin.clear_roads().front();
  xdotool(to(twin.middle_of(road)));
  CHECK(
      comes_to_hold({twin.middle_of(road).x, twin.middle_of(road).y, 150, 80}, theme::kCard, 5000));
  xdotool("click 1");
  await_title(", segment s" + std::to_string(road) + " ");
  CHECK(comes_to_hold({14, 80, 250, 250}, theme::kCard, 30000));

  press("Escape");
  await_title("predicted - roadsense");
  const Pixel agent = agent_position(twin.session.scene(), 1, twin.camera()).value();
  click(agent);
  // Another agent may stand on top of it.
  const AgentId topmost = agent_at(twin.session.scene(), agent, twin.camera()).value();
  await_title(", agent " + std::to_string(topmost) + " ");
  CHECK(comes_to_hold(around(agent), theme::kAccent, 100));
  press("h");
  CHECK(comes_to_hold({300, 250, 400, 200}, theme::kCard, 50000));
}

TEST_CASE("experiments show on the map, and their saved scenario repeats the run headless") {
  Session session({town(), "--at-step", "2", "--save", "tried.yaml", "--speed", "100"});
  Twin twin(2);
  await_title("step 2, paused");
  const std::vector<SegmentIndex> now = twin.clear_roads();
  const std::vector<SegmentIndex> next = Twin(3).clear_roads();
  const auto both = std::find_first_of(now.begin(), now.end(), next.begin(), next.end());
  REQUIRE(both != now.end());
  const SegmentIndex road = *both;
  click(twin.middle_of(road));
  await_title("segment");
  press("c Right");
  await_title("step 3, paused");
  CHECK(comes_to_hold(around(twin.middle_of(road)), theme::kClosed, 30));

  press("i n Escape a x Right");
  await_title("step 4, paused");
  click(kLossSliderMiddle);
  click(kPolicyList);
  // The list opens upwards, with the present policy lit.
  CHECK(comes_to_hold({1075, 344, 180, 20}, {38, 110, 112}, 1500));
  click(kPolicyList - Pixel{0, 133});
  click(kPlayButton);
  await_title("finished");

  const std::string watched = scores_in(session.quit().out);
  const std::string saved = session.folder() / "tried.yaml";
  const Registry registry;
  std::string events;
  for (const Event& event : load_scenario(saved, {}, registry).events) {
    events += std::to_string(static_cast<int>(event.at_s)) + " " + describe(event) + "; ";
  }
  const std::string id = "s" + std::to_string(road);
  CHECK(events == "180 Close " + id + "; 240 Incident on " + id + "; 240 Add an agent on " + id +
                      "; 240 Remove agent 0; 300 Radio loss 50%; 300 Policy " +
                      registry.entries()[2].name + "; ");
  CHECK(watched == headless_scores(saved));
  CHECK(watched != headless_scores(town()));
}

TEST_CASE("the window shows the river, names, vehicles and signals, in either theme") {
  for (const Theme* theme : {&kDarkTheme, &kLightTheme}) {
    Words words{town(), "--at-step", "4", "--zoom", "4", "--show", "none"};
    if (theme->light) words.emplace_back("--light");
    Session session(words);
    constexpr Box kMiddle{300, 110, 400, 450};
    CHECK(comes_to_hold(kMap, style_of(Basemap::Kind::river, *theme).colour, 20000));
    CHECK(comes_to_hold(kMiddle, colour_of(Light::red), 9));
    CHECK(comes_to_hold(kMiddle, theme->light ? theme::kGround : theme::kAgent, 30));
    const std::vector<Colour> named = screen().shot().part(kMap);
    press("m");
    CHECK(eventually([&] { return screen().shot().part(kMap) != named; }));
    session.quit();
  }
}

TEST_CASE("a street is found by its name, and a route gets a time-space diagram") {
  Session session({town(), "--at-step", "8", "--show", "none"});
  // While it is typed, no letter is a command.
  press("slash q BackSpace m i l l");
  CHECK(comes_to_hold({338, 80, 300, 80}, theme::kCard, 10000));
  press("Return");
  CHECK(comes_to_hold({300, 250, 400, 170}, theme::kAccent, 100));
  press("v");
  await_title("route of 4");
  CHECK(comes_to_hold({0, 404, kMap.width, 1}, theme::kRule, 900));
  press("Escape f");
  await_title("predicted - roadsense");
  const Twin twin(8);
  click(twin.middle_of(twin.clear_roads().front()));
  await_title("segment");
  press("v");
  await_title("route of 1");
  session.quit();
}

TEST_CASE("two runs show side by side and as a difference, with the closure and the incident") {
  const test::Scratch run;
  REQUIRE(test::run_roadsense({"run", town(), "--set",
                               "events=[{at: 1min, close: s7}, {at: 1min, incident: s30}]", "--out",
                               run.path()})
              .status == 0);
  Session session({town(), "--against", run.path(), "--at-step", "4"});
  constexpr Box kRight{kMap.width / 2, 110, kMap.width / 2, 400};
  CHECK(comes_to_hold(kRight, theme::kClosed, 30));
  CHECK(comes_to_hold(kRight, theme::kIncident, 30));
  CHECK(std::ranges::count(screen().shot().part({0, 110, kMap.width / 2, 400}), theme::kClosed) ==
        0);
  press("d");
  await_title("difference");
  CHECK(eventually([] { return screen().shot().at({kMap.width / 2, 5}) != theme::kRule; }));
  session.quit();
}

TEST_CASE("S and P save under new names, and Ctrl-C closes the window") {
  Session session;
  const auto taken = session.folder().write("town-1.png", "mine");
  press("s p");
  CHECK(eventually([&] { return exists(session.folder() / "town-experiment-1.yaml"); }));
  CHECK(eventually([&] { return exists(session.folder() / "town-2.png"); }));
  CHECK(test::read_file(taken) == "mine");
  session.send(SIGINT);
  const test::Outcome outcome = session.finish();
  CHECK_MESSAGE(outcome.status == 130, outcome.err);
}

TEST_CASE("--save onto the scenario keeps the earlier file beside it, even at Ctrl-C") {
  const test::Scratch scratch;
  const std::string mine = "# Mine.\n" + test::read_file(town());
  const std::string scenario = scratch.write("s.yaml", mine);
  Session session({scenario, "--at-step", "0", "--save", scenario});
  session.send(SIGINT);
  const test::Outcome outcome = session.finish();
  CHECK_MESSAGE(outcome.status == 130, outcome.err);
  CHECK(test::read_file(scratch / "s.earlier-1.yaml") == mine);
  CHECK(test::read_file(scenario).starts_with("version:"));
}

TEST_CASE("--save has each experiment at once, in case the window goes without warning") {
  const test::Scratch scratch;
  Session session({town(), "--at-step", "0", "--save", scratch / "s.yaml"});
  await_title("step 0, paused");
  press("n");
  CHECK(test::eventually([&] { return exists(scratch / "s.yaml"); }));
  press("n");
  CHECK(test::eventually([&] {
    const std::string saved = test::read_file(scratch / "s.yaml");
    return saved.find("join") != saved.rfind("join");
  }));
  session.send(SIGKILL);
  session.finish();
  CHECK_FALSE(exists(scratch / "s.earlier-1.yaml"));
}

TEST_CASE("a finished run replays, and takes no experiments") {
  const test::Scratch run;
  REQUIRE(test::run_roadsense({"run", town(), "--out", run.path()}).status == 0);
  Session session(
      {run.path(), "--at-step", "8", "--show", "none", "--no-names", "--layer", "last-visit"});
  press("n");
  CHECK(comes_to_hold({300, 620, 380, 35}, theme::kCard, 5000));
  CHECK(Twin(8).appears(LayerKind::last_visit));
  press("End");
  await_title("step 19, finished");
  session.quit();
}
