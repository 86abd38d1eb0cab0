#include <doctest/doctest.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "sim/engine/observer.hpp"
#include "sim/playback/replay_file.hpp"
#include "sim/scenario/load.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/program.hpp"

using namespace roadsense;
using doctest::Contains;

namespace {

struct Run {
  SceneInfo scene_info;
  std::vector<Snapshot> steps;
  /// By step, then by agent.
  std::vector<std::vector<OwnMap>> own_maps;
};

Simulation town_simulation() {
  return Simulation(test::source_dir() / "tests/sim/playback/town.yaml",
                    {{"events", "[{at: 5min, close: s7}]"}, {"radio.range", "200m"}});
}

const Run& town_run() {
  static const Run run = [] {
    Simulation simulation = town_simulation();
    Run made{make_scene_info(simulation.setup(), simulation.planned_steps())};
    while (simulation.step()) {
      made.steps.push_back(simulation.snapshot());
      made.own_maps.push_back(
          {simulation.own_map(0), simulation.own_map(1), simulation.own_map(2)});
    }
    return made;
  }();
  return run;
}

std::filesystem::path write(const test::Scratch& folder, const Run& run,
                            std::size_t budget_bytes = ReplayWriter::kDefaultBudgetBytes) {
  ReplayWriter writer(run.scene_info, budget_bytes);
  Simulation simulation = town_simulation();
  simulation.add_observer(writer);
  while (simulation.step()) continue;
  folder.write(kReplayFileName, writer.bytes());
  return folder / kReplayFileName;
}

double largest_gap(const std::vector<double>& a, const std::vector<double>& b) {
  double gap = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (a[i] != b.at(i)) gap = std::abs(a[i] - b[i]) < gap ? gap : std::abs(a[i] - b[i]);
  }
  return gap;
}

std::string gzipped(const std::string& bytes) {
  const test::Scratch folder;
  return test::run_program({"gzip", "--stdout", folder.write("plain", bytes)}).out;
}

void check_refused(const test::Scratch& folder, const std::string& cause) {
  const test::Outcome outcome =
      test::run_roadsense({"view", folder.path(), "--screenshot", folder / "out.png"});
  CHECK(outcome.status == 2);
  CHECK(outcome.err.c_str() == Contains(kReplayFileName));
  CHECK(outcome.err.c_str() == Contains(cause.c_str()));
  CHECK_FALSE(std::filesystem::exists(folder / "out.png"));
}

}  // namespace

TEST_CASE("a full history thins out its past, and keeps the first and the latest steps") {
  constexpr std::size_t kBudget = 1'000'000;
  FrameHistory history(kBudget);
  for (std::size_t step = 0; step < 2000; ++step) {
    history.add({std::make_shared<Snapshot>(Snapshot{step, 0, {std::vector<double>(1000)}})});
    REQUIRE(history.bytes() <= kBudget);
  }
  CHECK(history.frames().size() > 100);
  CHECK(history.frames().size() <= kBudget / 8000);
  CHECK(history.frames().front().step() == 0);
  CHECK(history.moment_at(1999, {}).before.size() == kTrailSteps);
  for (const std::size_t step : {500, 1000, 1500, 1900}) {
    CHECK(step - history.moment_at(step, {}).now->step < (2000 - step) / 8);
  }
}

TEST_CASE("a replay holds every step to a tenth of a km/h") {
  const test::Scratch folder;
  const Replay replay = read_replay(write(folder, town_run()));
  CHECK(replay.scene_info.clock_at(60) == town_run().scene_info.clock_at(60));
  CHECK(replay.scene_info.support == town_run().scene_info.support);
  CHECK(replay.scene_info.network->segment(7).name ==
        town_run().scene_info.network->segment(7).name);
  REQUIRE(replay.history.frames().size() == 20);
  for (const Frame& frame : replay.history.frames()) {
    const Snapshot& read = *frame.snapshot;
    const Snapshot& written = town_run().steps[frame.step()];
    CHECK(largest_gap(read.field.mean, written.field.mean) <= 0.0501);
    CHECK(largest_gap(read.field.sd, written.field.sd) <= 0.0501);
    CHECK(largest_gap(read.truth, written.truth) <= 0.0501);
    CHECK(read.last_visit_s == written.last_visit_s);
    CHECK(read.agents.at(2).path == written.agents[2].path);
    CHECK(read.radio_links == written.radio_links);
    CHECK(read.closed.size() == (frame.step() < 5 ? 0 : 1));
    CHECK(figure(read.scores, "rmse") == figure(written.scores, "rmse"));
    for (AgentId id = 0; id < 3; ++id) {
      const OwnMap& own = town_run().own_maps[frame.step()][id];
      CHECK(largest_gap(frame.own_maps.at(id)->field.mean, own.field.mean) <= 0.0501);
      CHECK(frame.own_maps.at(id)->last_heard_s == own.last_heard_s);
    }
  }
}

TEST_CASE("a replay keeps the basemap, the groups, and every vehicle and signal") {
  const test::Scratch folder;
  const Replay replay = read_replay(write(folder, town_run()));
  const Basemap& written = *town_run().scene_info.basemap;
  const Basemap& read = *replay.scene_info.basemap;
  REQUIRE(read.features.size() == written.features.size());
  CHECK(distance(read.features.back().lines.back().back(),
                 written.features.back().lines.back().back()) < 0.1);
  CHECK(replay.scene_info.groups.at(0).label == "cars");

  Simulation simulation = town_simulation();
  for (int step = 0; step < 4; ++step) simulation.step();
  const std::vector<double> before = simulation.traffic().totals().value().vehicles;
  simulation.step();
  const std::vector<double> after = simulation.traffic().totals().value().vehicles;
  const TrafficView live = simulation.traffic().view();
  const StepTraffic& kept = *replay.history.moment_at(4, {}).traffic;
  REQUIRE(kept.view.stays.size() == live.stays.size());
  REQUIRE(kept.view.greens.size() == live.greens.size());
  CHECK(std::abs(kept.view.greens.at(1).until_s - live.greens[1].until_s) <= 0.25);
  // Those on a road in this step are those left there by the last, and those that have entered.
  std::vector<double> entries(before.size());
  for (const TrafficView::Stay& stay : kept.view.stays) ++entries[stay.segment];
  for (const TrafficView::Stay& stay : replay.history.moment_at(3, {}).traffic->view.stays)
    entries[stay.segment] -= std::isinf(stay.left_s);
  double entered = 0;
  double volume_vph = 0;
  for (std::size_t s = 0; s < entries.size(); ++s) {
    CHECK(entries[s] == after[s] - before[s]);
    entered += entries[s];
    volume_vph += kept.volume_vph.at(s);
  }
  CHECK(volume_vph == doctest::Approx(60 * entered).epsilon(0.25));
}

TEST_CASE("agents that hold the same speeds keep their own news in a replay") {
  Simulation simulation(test::source_dir() / "tests/sim/playback/town.yaml",
                        {{"time.duration", "5min"}});
  ReplayWriter writer(make_scene_info(simulation.setup(), 5));
  simulation.add_observer(writer);
  while (simulation.step()) continue;
  const test::Scratch folder;
  const auto file = folder.write(kReplayFileName, writer.bytes());
  CHECK(test::run_program({"zcat", file}).out.find("heard_otherwise") != std::string::npos);
  const Replay replay = read_replay(file);
  for (AgentId id = 0; id < 3; ++id) {
    const OwnMap& read = *replay.history.frames().back().own_maps.at(id);
    CHECK(read.last_heard_s == simulation.own_map(id).last_heard_s);
    CHECK(largest_gap(read.field.sd, simulation.own_map(id).field.sd) <= 0.0501);
  }
}

TEST_CASE("with a short radio, an agent in a replay has not heard of every visit") {
  const test::Scratch folder;
  const Replay replay = read_replay(write(folder, town_run()));
  const Moment moment = replay.history.moment_at(19, 1);
  CHECK(moment.holder == 1);
  CHECK(moment.own_map->last_heard_s != moment.now->last_visit_s);
  CHECK(replay.scene_info.caveat == "Simulated traffic, made-up demand");
}

TEST_CASE("a replay of the first release has no own maps, and its blind spots follow from visits") {
  const Replay replay =
      read_replay(test::source_dir() / "tests/fixtures/release-1/run" / kReplayFileName);
  const Frame& last = replay.history.frames().back();
  CHECK(last.own_maps.empty());
  for (std::size_t s = 0; s < last.snapshot->truth.size(); ++s) {
    CHECK(std::isnan(last.snapshot->mean_age_s.at(s)) ==
          std::isinf(last.snapshot->last_visit_s[s]));
  }
}

TEST_CASE("a replay over its budget keeps evenly spaced steps and the last") {
  const test::Scratch folder;
  const std::size_t whole = test::run_program({"zcat", write(folder, town_run())}).out.size();
  const Replay replay = read_replay(write(folder, town_run(), whole * 2 / 5));
  std::vector<std::size_t> kept;
  for (const Frame& frame : replay.history.frames()) kept.push_back(frame.step());
  CHECK(kept == std::vector<std::size_t>{0, 4, 8, 12, 16, 19});
}

TEST_CASE("a damaged replay is refused, with its name") {
  const test::Scratch folder;
  const std::string whole = test::read_file(write(folder, town_run()));
  std::string flipped = whole;
  flipped[whole.size() / 2] ^= 1;
  for (const std::string& bytes :
       {std::string(), whole.substr(0, whole.size() / 2), whole.substr(0, whole.size() - 1),
        flipped, std::string("step,time\n"), gzipped("step,time\n")}) {
    folder.write(kReplayFileName, bytes);
    check_refused(folder, "is damaged");
  }
  std::filesystem::remove(folder / kReplayFileName);
  check_refused(folder, "has no");
}

TEST_CASE("a replay whose parts do not fit together is refused") {
  using Json = nlohmann::json;
  const test::Scratch folder;
  Json replay = Json::from_cbor(test::run_program({"zcat", write(folder, town_run())}).out);
  Json step = Json::from_cbor(replay["steps"][3].get_binary());
  SUBCASE("path") { step["agents"][0][3] = {120}; }
  SUBCASE("map") { step["sd"].erase(0); }
  SUBCASE("coordinator") { step["agents"][0][2] = 3; }
  SUBCASE("radio") { step["radio"] = {0, 3}; }
  SUBCASE("vehicle") { step["stays"][0] = 120; }
  SUBCASE("signal") { step["greens"].erase(0); }
  SUBCASE("basemap") { replay["basemap"]["features"][0][0] = 9; }
  SUBCASE("order") { step["step"] = 1; }
  SUBCASE("scale") { replay["sd_top_kmh"] = 0; }
  SUBCASE("share") { step["agents"][0][5] = std::nan(""); }
  replay["steps"][3] = Json::binary(Json::to_cbor(step));
  std::string cbor;
  Json::to_cbor(replay, cbor);
  folder.write(kReplayFileName, gzipped(cbor));
  check_refused(folder, "is damaged");
}

TEST_CASE("a replay of a later format asks for a newer program") {
  const test::Scratch folder;
  // CBOR for {"format": "roadsense-replay", "version": 9}.
  folder.write(kReplayFileName, gzipped("\xA2\146format\160roadsense-replay\147version\011"));
  check_refused(folder, "newer roadsense");
}
