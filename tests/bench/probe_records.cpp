// Probe records: matching them to roads, and maps from a great many.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <roadsense/random.hpp>
#include <set>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "sim/predict/match.hpp"
#include "sim/predict/prediction.hpp"
#include "sim/predict/probe_setup.hpp"
#include "sim/scenario/load.hpp"
#include "tests/bench/scenes.hpp"
#include "tests/bench/targets.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/program.hpp"

namespace roadsense::bench {
namespace {

void ignore(const std::string& /*warning*/) {}

struct Cost {
  double seconds = 0;
  double gigabytes = 0;
};

/// The vehicles walk at random for three hours, so no record is old enough to be passed over.
Cost cost_of_predict(const Setup& city, std::size_t records, std::size_t vehicles) {
  const Network& network = city.map->network;
  const test::Scratch scratch;
  const PredictRequest request{.observations = scratch / "records.csv"};
  Random random(1, "records");
  std::vector<SegmentIndex> places(vehicles);
  for (SegmentIndex& s : places) s = static_cast<SegmentIndex>(random.below(network.size()));
  std::ofstream file(request.observations);
  file << "time,agent,segment,speed\n";
  for (std::size_t i = 0; i < records; ++i) {
    SegmentIndex& s = places[i % vehicles];
    const auto next = network.successors(s);
    s = next[random.below(next.size())];
    file << fmt::format("{:.3f},{},{},{:.1f}\n",
                        10800 * static_cast<double>(i) / static_cast<double>(records), i % vehicles,
                        network.segment(s).id,
                        city.prior->free_flow_kmh[s] * (0.5 + random.uniform() / 2));
  }
  file.close();
  reset_peak_memory();
  const double seconds = cpu_seconds([&] { predict(city.scenario, request, ignore); });
  return {seconds, peak_memory_gb()};
}

void million_records() {
  const auto city =
      prepare("city", {{"network.generate.segments", "10000"}, {"traffic.model", "field"}});
  for (const std::size_t vehicles : {10'000, 1}) {
    const Cost tenth = cost_of_predict(*city, 100'000, vehicles);
    const Cost whole = cost_of_predict(*city, 1'000'000, vehicles);
    const std::string what = fmt::format("predict, 1,000,000 records, {} vehicles: ", vehicles);
    report(what + "time over a tenth's", whole.seconds / tenth.seconds, Bound::at_most, 12);
    report(what + "memory over a tenth's", whole.gigabytes / tenth.gigabytes, Bound::at_most, 12);
    report(what + "peak memory, GB", whole.gigabytes, Bound::at_most, 1);
    report(what + "GFLOP", whole.seconds * multiply_rate());
  }
}

void chicago_shuttles() {
  const auto folder = test::real_data("chicago-shuttles");
  if (!folder) return;
  const Scenario scenario = load_scenario(*folder / "scenario.yaml", {}, Registry());
  const double seconds =
      cpu_seconds([&] { match_probes(scenario, *folder / "gps.csv.gz", ignore); });
  report("Chicago shuttles: fixes matched a second, with reading", 118'360 / seconds,
         Bound::at_least, 20'000);
}

std::set<SegmentIndex> segments_of(const std::vector<Track>& tracks) {
  std::set<SegmentIndex> segments;
  for (const Track& track : tracks) {
    for (const Leg& leg : track.legs) segments.insert(leg.segment);
  }
  return segments;
}

/// The lanes that SUMO names each second say what was driven from the first fix kept to the last.
void report_matching(const Network& network, const ProbeLog& log, std::size_t every_s) {
  MapMatcher matcher(network, 50);
  Random random(1, "gps");
  double driven = 0;
  double found = 0;
  double both = 0;
  for (const std::span<const Fix> trip : split_into_trips(log.fixes)) {
    if (trip.size() <= every_s) continue;
    std::vector<Fix> noisy;
    for (std::size_t i = 0; i < trip.size(); i += every_s) {
      const Point at = trip[i].point;
      noisy.push_back({trip[i].time_s, {at.x + 10 * random.normal(), at.y + 10 * random.normal()}});
    }
    const auto truth = segments_of(matcher.join(trip.first((noisy.size() - 1) * every_s + 1)));
    const auto matched = segments_of(matcher.match(noisy));
    driven += static_cast<double>(truth.size());
    found += static_cast<double>(matched.size());
    for (const SegmentIndex s : matched) both += truth.contains(s) ? 1 : 0;
  }
  const std::string what = fmt::format("Bologna, 10 m of noise, a fix every {} s: ", every_s);
  const double target = every_s > 10 ? 0.95 : 0.98;
  report(what + "driven segments found", both / driven, Bound::at_least, target);
  report(what + "found segments driven", both / found, Bound::at_least, target);
}

void matching_on_sumo_traces() {
  const std::string city =
      "/usr/share/sumo/tools/sumolib/scenario/scenarios/RealWorld/joined/joined";
  const test::Scratch scratch;
  const test::Outcome sumo = test::run_program(
      {"sumo", "-n", city + "_buslanes.net.xml", "-r", city + ".rou.xml", "-a",
       city + "_vtypes.add.xml," + city + "_tls.add.xml", "--end", "900", "--xml-validation",
       "never", "--device.fcd.probability", "0.2", "--fcd-output", scratch / "fcd.xml"});
  if (sumo.status != 0) throw std::runtime_error(sumo.err);
  Setup setup{load_scenario(scratch.write("s.yaml", "network: " + city + "_buslanes.net.xml"), {},
                            Registry())};
  ProbeLog log = read_with_network(setup, scratch / "fcd.xml", ignore);
  // The other types also take bus lanes, which the network lacks.
  select_fixes(log, {"passenger"}, 0);
  for (const std::size_t every_s : {1, 10, 30}) report_matching(setup.map->network, log, every_s);
}

const bool registered = add_case("million_records", million_records) &&
                        add_case("chicago_shuttles", chicago_shuttles) &&
                        add_case("matching_on_sumo_traces", matching_on_sumo_traces);

}  // namespace
}  // namespace roadsense::bench
