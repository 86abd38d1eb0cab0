// With default settings, no answer misleads.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <roadsense/random.hpp>

#include "tests/sim/cli/results.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/program.hpp"

namespace roadsense::test {
namespace {

/// Six roads in a ring with no speed limits, and their speeds every 10 minutes for three days.
class RecordedRing {
 public:
  RecordedRing() {
    std::string segments = "id,x,y,length\n";
    std::string links = "from,to\n";
    for (int s = 0; s < 6; ++s) {
      segments += fmt::format("r{},{},{},500\n", s, 500 * std::cos(s), 500 * std::sin(s));
      links += fmt::format("r{},r{}\n", s, (s + 1) % 6);
    }
    std::string speeds = "r0,r1,r2,r3,r4\n";
    Random random(1, "speeds");
    for (int row = 0; row < 3 * 144; ++row) {
      for (int s = 0; s < 5; ++s)
        speeds += fmt::format("{:.1f}{}", 15 + 10 * s + random.normal(), s < 4 ? ',' : '\n');
    }
    folder.write("segments.csv", segments);
    folder.write("links.csv", links);
    folder.write("speeds.csv", speeds);
  }

  std::vector<std::string> call(const std::string& command,
                                const std::vector<std::string>& set) const {
    std::vector<std::string> words{command, scenario, "--out", folder / command};
    for (const std::string& pair : set) words.insert(words.end(), {"--set", pair});
    return words;
  }

  nlohmann::json run(const std::vector<std::string>& set = {}) const {
    succeed(call("run", set));
    return nlohmann::json::parse(read_file(folder / "run/summary.json"));
  }

  std::string report() const { return read_file(folder / "run/report.html"); }

  Scratch folder;
  std::string scenario = folder.write("ring.yaml", R"(
network: {segments: segments.csv, links: links.csv}
traffic: {file: speeds.csv, interval: 10min, start: 2024-03-04 00:00}
time: {start: 2024-03-06 07:00, duration: 1h}
fleet: 2
)");
};

}  // namespace

TEST_CASE("a model is refused on the period that it was fitted on, with or without dates") {
  const RecordedRing ring;
  const std::vector<std::string> undated{"traffic.start=", "time.start=55h", "model.file=fit"};
  succeed(ring.call("fit", {"time.start="}));
  CHECK(refusal(ring.call("run", {"model.file=fit"})).c_str() ==
        doctest::Contains("was fitted on"));
  CHECK(refusal(ring.call("run", undated)).c_str() == doctest::Contains("was fitted on"));

  succeed(ring.call("fit", {}));
  ring.run({"model.file=fit"});
  ring.run(undated);
  auto study = ring.call("compare", {"model.file=fit", "compare.days=[2024-03-05, 2024-03-06]"});
  CHECK(refusal(study).c_str() == doctest::Contains("was fitted on"));
}

TEST_CASE("the traffic file as a history is cut at the start, on whatever clock it is read") {
  const RecordedRing ring;
  const double honest = ring.run({"model.history=true"})["prior_rmse"];
  for (const char* start : {"", ", start: 2024-03-04 00:00", ", start: 2023-03-06 00:00"}) {
    const auto summary =
        ring.run({fmt::format("model.history={{file: speeds.csv, interval: 10min{}}}", start)});
    CHECK(summary["prior_rmse"].get<double>() == doctest::Approx(honest));
  }
}

TEST_CASE("cars drive by default, so the step does not decide how far they get") {
  const RecordedRing ring;
  const double far_km = ring.run({"time.step=15s"})["distance_km"];
  CHECK(ring.run({"time.step=5min"})["distance_km"].get<double>() ==
        doctest::Approx(far_km).epsilon(0.03));
}

TEST_CASE("a replayed vehicle reports its own speeds, and exists only during its trips") {
  const RecordedRing ring;
  std::string records = "time,agent,segment,speed\n";
  for (const auto& [name, from] : {std::pair("a", 0), std::pair("b", 20), std::pair("a", 40)}) {
    for (int i = 0; i < 5; ++i) records += fmt::format("{},{},r{},77\n", 60 * (from + i), name, i);
  }
  ring.folder.write("records.csv", records);
  const auto summary = ring.run({"fleet={replay: records.csv}"});
  CHECK(summary["agents"] == 2);
  CHECK(summary["mean_agents"].get<double>() == doctest::Approx(15.0 / 60));
  CHECK(summary["distance_km"].get<double>() == doctest::Approx(3 * 4 * 0.5));
  CHECK(std::stod(read_columns(ring.folder / "run/observations.csv")["speed"].front()) > 60);
  const auto bytes = read_columns(ring.folder / "run/metrics.csv")["bytes_sent"];
  CHECK(bytes[6] == bytes[18]);
  CHECK(bytes[46] == bytes.back());
}

TEST_CASE("a prior with no history is called a guess, and nothing true depends on it") {
  const RecordedRing ring;
  const std::string route = "score.routes=[[r3, r0]]";
  const auto guessed = ring.run({route, "model.mean=100"});
  CHECK(guessed["road_mean_rmse"].get<double>() == doctest::Approx(1).epsilon(0.3));
  CHECK(ring.report().find("a guess made with no history") != std::string::npos);
  CHECK(std::stod(read_columns(ring.folder / "run/segments.csv")["free_flow_kmh"][0]) ==
        doctest::Approx(16).epsilon(0.02));
  CHECK(read_columns(ring.folder / "run/segments.csv")["congested_s"][0] == "0");

  const auto informed = ring.run({route, "model.history=true"});
  CHECK(ring.report().find("going by the usual speeds") != std::string::npos);
  CHECK(informed["travel_time"] == guessed["travel_time"]);
}

TEST_CASE("a key with no effect is named, in the summary and in the report") {
  const RecordedRing ring;
  const std::vector<std::string> keys{"model.mean=30", "model.support=64", "model.window=9",
                                      "radio.increments=2"};
  CHECK(ring.run(keys)["warnings"].size() == 3);
  CHECK(ring.report().find("model.window has no effect") != std::string::npos);
  auto used = keys;
  used.emplace_back("fusion=d2fas");
  CHECK(ring.run(used)["warnings"].dump().find("no effect") == std::string::npos);
}

TEST_CASE("a prior with no error gives no infinite share") {
  const RecordedRing ring;
  ring.folder.write("speeds.csv", "r0,r1,r2,r3,r4\n30,30,30,30,30\n30,30,30,30,30\n");
  ring.run({"model.mean=30", "time={duration: 20min}"});
  CHECK(ring.report().find("inf%") == std::string::npos);
  CHECK(ring.report().find("more than the 0.0 km/h") != std::string::npos);
}

}  // namespace roadsense::test
