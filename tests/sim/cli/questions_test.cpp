#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>

#include "tests/sim/cli/results.hpp"
#include "tests/support/paths.hpp"

namespace roadsense::test {
namespace {

using doctest::Approx;
using doctest::Contains;
using Ids = std::vector<std::string>;

/// Four roads of a kilometre in a ring, which tell nothing of each other. Until the start all run
/// at 40 km/h, and `c` mostly has no traffic. `tuesday` has their speeds from then on.
class Ring {
 public:
  explicit Ring(const std::string& tuesday = "40,20,40,40") {
    folder.write("segments.csv",
                 "id,latitude,longitude,length\na,56,10,1000\nb,56,10.1,1000\n"
                 "c,56.1,10.1,1000\nd,56.1,10,1000\n");
    folder.write("links.csv", "from,to\na,b\nb,c\nc,d\nd,a\n");
    std::string speeds = "time,a,b,c,d\n";
    for (int row = 0; row < 48; ++row) {
      const std::string hour = std::to_string(100 + row % 24).substr(1);
      const std::string c = row % 4 == 0 ? "40" : "";
      speeds += row < 24 ? "2024-01-01 " : "2024-01-02 ";
      speeds.append(hour).append(":00,").append(row < 30 ? "40,40," + c + ",40" : tuesday) += '\n';
    }
    folder.write("speeds.csv", speeds);
    scenario = folder.write("ring.yaml", R"(
network: {segments: segments.csv, links: links.csv}
traffic: {file: speeds.csv}
time: {start: 2024-01-02 06:00, duration: 8h, step: 10min}
model: {history: true, kernel: euclidean, signal_sd: 8, local_sd: 1, flicker_sd: 1,
        length_scale: 100m, memory: 1h}
)");
  }

  Ids sites(Ids arguments) const {
    arguments.insert(arguments.begin(), {"place", scenario, "--out", out()});
    succeed(arguments);
    return read_columns(out() / "detectors.csv")["segment"];
  }
  std::filesystem::path out() const { return folder / "plan"; }

  Scratch folder;
  std::string scenario;
};

}  // namespace

TEST_CASE("place honours weights, existing detectors, candidates and the chance of traffic") {
  const Ring ring;
  const std::string weights = "task.weights={segments: {d: 50, c: 3, b: 2}}";
  CHECK(ring.sites({"--count", "4"}).back() == "c");
  CHECK(ring.sites({"--count", "2", "--set", weights}) == Ids{"d", "b"});
  CHECK(ring.sites({"--count", "1", "--set", weights, "--existing", "d"}) == Ids{"b"});
  CHECK(ring.sites({"--count", "1", "--set", weights, "--candidates", "a, c"}) == Ids{"a"});
  CHECK(read_file(ring.out() / "detectors.geojson").c_str() ==
        Contains(R"("coordinates":[10.0,56.0]},"properties":{"segment":"a","name":"","rank":1)"));
}

TEST_CASE("the chance of traffic also comes from a history in a file of its own") {
  const Ring ring("40,40,,40");
  CHECK(
      ring.sites({"--count", "4", "--set", "traffic=", "--set", "model.history={file: speeds.csv}"})
          .back() == "c");
  CHECK(std::stod(read_columns(ring.out() / "detectors.csv")["chance_of_traffic"].back()) < 0.3);
  CHECK(read_columns(ring.out() / "error-by-count.csv")["rmse_kmh"].front().empty());
}

TEST_CASE("a plan does not depend on the speeds of its own period, though its check does") {
  const Ring slow_b;
  const Ring slow_d("40,40,40,10");
  slow_b.sites({"--count", "3"});
  slow_d.sites({"--count", "3"});
  CHECK(read_file(slow_b.out() / "detectors.csv") == read_file(slow_d.out() / "detectors.csv"));
  CHECK(summary_figure(slow_b.out(), "prior_rmse") == Approx(10).epsilon(0.01));
  CHECK(summary_figure(slow_d.out(), "prior_rmse") == Approx(15).epsilon(0.01));
}

TEST_CASE("running a plan's detectors gives the error that its check found") {
  const Scratch scratch;
  succeed({"place", "city", "--set", "network.generate.segments=80", "--set", "time.duration=1h",
           "--set", "fleet.noise=0.1", "--set", "model.learn=false", "--count", "4", "--existing",
           "s3", "--out", scratch / "plan"});
  succeed(
      {"run", scratch / "plan/detectors.yaml", "--set", "fusion=full", "--out", scratch / "run"});
  CHECK(summary_figure(scratch / "run", "agents") == 5);
  for (const char* name : {"rmse", "prior_rmse"}) {
    CHECK(summary_figure(scratch / "plan", name) ==
          Approx(summary_figure(scratch / "run", name)).epsilon(0.003));
  }
}

TEST_CASE("in simulated traffic a plan beats random sites, and expects the error that it gets") {
  const Scratch out;
  succeed({"place", "city", "--set", "network.generate.segments=300", "--out", out.path()});
  CHECK(summary_figure(out.path(), "gain") > 2 * summary_figure(out.path(), "random_gain"));
  CHECK(summary_figure(out.path(), "expected_rmse") ==
        Approx(summary_figure(out.path(), "rmse")).epsilon(0.3));
}

TEST_CASE("a list of sites is read as people save it, and a bad one is refused with its cause") {
  const Ring ring;
  for (const char* text : {"a\nd\n", "d,a", "\xEF\xBB\xBFRank;Segment ID\r\n1;a\r\n\r\n2; d \r\n",
                           "Our sites\n\nid,note\n\"a\",b\nd,\na,again\n"}) {
    Ids sites = ring.sites({"--count", "2", "--existing", ring.folder.write("list.csv", text)});
    std::sort(sites.begin(), sites.end());
    CHECK(sites == Ids{"b", "c"});
  }
  const auto refused = [&](const std::string& flag, const std::string& value) {
    return refusal({"place", ring.scenario, "--out", ring.out(), flag, value});
  };
  CHECK(refused("--existing", ring.folder.write("list.csv", "id\na\nz\n")).c_str() ==
        Contains("list.csv:3: the network has no segment 'z'"));
  CHECK(refused("--candidates", "sites.csv").c_str() == Contains("--candidates names no file"));
  CHECK(refused("--count", "5").c_str() == Contains("room for only 4 more detectors"));
  CHECK(refused("--count", "0").c_str() == Contains("from 1 to"));
  refused("--existing", ring.out() / "detectors.csv");
}

TEST_CASE("predict times a route, within an interval that readings narrow") {
  const Ring ring;
  const auto timed = [&](const std::string& rows, const std::string& route) {
    const auto probes = ring.folder.write("probes.csv", "time,agent,segment,speed\n" + rows);
    CHECK(succeed({"predict", ring.scenario, "--observations", probes, "--set", "fleet.noise=0.1",
                   "--set", "model.flicker_sd=0.1", "--route", route, "--out", ring.out()})
              .c_str() == Contains("95% between"));
    return read_columns(ring.out() / "travel-times.csv");
  };
  auto known = timed("2024-01-02 07:00,1,a,30\n2024-01-02 07:00,2,b,20\n", "a,b");
  CHECK(std::stod(known["predicted_s"].at(0)) == Approx(120 + 180).epsilon(0.01));
  // What is left is that drivers differ by 5%.
  CHECK(std::stod(known["high_s"].at(0)) - std::stod(known["low_s"].at(0)) ==
        Approx(2 * 1.96 * 0.05 * 300).epsilon(0.05));

  auto unknown = timed("2024-01-02 07:00,1,c,40\n", "d,b");
  CHECK(unknown["segments"].at(0) == "d a b");
  const double expected_s = std::stod(unknown["predicted_s"].at(0));
  CHECK(expected_s > 3 * 90);
  CHECK(std::stod(unknown["low_s"].at(0)) < 0.9 * expected_s);
  CHECK(std::stod(unknown["high_s"].at(0)) > 1.15 * expected_s);
  for (const char* route : {"a", "a,z"}) {
    CHECK(refusal({"predict", ring.scenario, "--observations", ring.folder / "probes.csv",
                   "--route", route, "--out", ring.out()})
              .c_str() == Contains("--route"));
  }
}

TEST_CASE("on real roads ten placed detectors gain far more than ten random ones") {
  for (const std::string city : {"aarhus", "los-angeles"}) {
    const auto scenario = real_data(city + "/scenario.yaml");
    if (!scenario) return;
    const Scratch out;
    succeed({"place", *scenario, "--out", out.path()});
    CHECK(summary_figure(out.path(), "random_gain") > 0);
    CHECK(summary_figure(out.path(), "gain") > 2.5 * summary_figure(out.path(), "random_gain"));
  }
}

TEST_CASE("travel times in Aarhus lean by less than 3%") {
  const auto scenario = real_data("aarhus/scenario.yaml");
  if (!scenario) return;
  const Scratch out;
  succeed({"run", *scenario, "--out", out.path()});
  CHECK(std::abs(summary_figure(out.path(), "travel_time_bias")) < 0.03);
}

}  // namespace roadsense::test
