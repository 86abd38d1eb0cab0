#include <doctest/doctest.h>

#include <cmath>
#include <roadsense/simulation.hpp>

#include "sim/io/network/network_facts.hpp"
#include "tests/sim/io/files.hpp"
#include "tests/support/program.hpp"

namespace roadsense::test {
namespace {

struct Published {
  const char* file;
  /// As its source counts them, less what is not open to cars. Tools cut whole ways differently.
  double segments;
  double tolerance;
  bool on_earth;
};

constexpr double kExactly = 0;
constexpr double kRoughly = 0.1;

void check_counts(const std::string& keys, std::size_t segments, std::size_t links,
                  std::size_t connected) {
  const RoadMap map = Files().network(keys);
  CHECK(map.network.size() == segments);
  CHECK(map.network.links().size() == links);
  CHECK(facts_of(map.network).connected == connected);
}

}  // namespace

TEST_CASE("Bologna and Los Angeles have their known segments, links and connected parts") {
  if (const auto folder = real_data("bologna")) {
    check_counts("file: '" + folder->string() + "/bologna.net.xml'", 248, 389, 184);
  }
  if (const auto folder = real_data("los-angeles")) {
    check_counts(replaced("segments: '@/detectors.csv', links: '@/links.csv'", "@", *folder), 207,
                 490, 195);
  }
}

TEST_CASE("real networks have their published sizes and believable limits") {
  for (const Published& known :
       {Published{"osm/monaco.osm.gz", 860, kRoughly, true},
        {"osm/Helsinki.osm.pbf", 1200, kRoughly, true},
        {"osm/campo-grande.osm.gz", 24'000, kRoughly, true},
        {"graphml/campolide.graphml", 725, kExactly, true},
        {"gmns-lima", 6095, kExactly, true},
        {"tntp/SiouxFalls_net.tntp", 76, kExactly, true},
        {"tntp/ChicagoSketch_net.tntp", 2950 - 2 * 387, kExactly, false}}) {
    const auto file = real_data(std::string("networks/") + known.file);
    if (!file) continue;
    CAPTURE(*file);
    const RoadMap map = Files().network("file: '" + file->string() + "'");
    const NetworkFacts facts = facts_of(map.network);
    CHECK(std::abs(map.network.size() / known.segments - 1) <= known.tolerance);
    CHECK(facts.connected > 0.9 * map.network.size());
    CHECK((map.projection != nullptr) == known.on_earth);
    CHECK(facts.speed_limit_kmh.value().min >= 5);
    CHECK(facts.speed_limit_kmh.value().max <= 130);
  }
}

TEST_CASE("the starter scenario of each kind of real network runs from another folder") {
  for (const std::string name :
       {"osm/monaco.osm.gz", "sumo/wildau.net.xml.gz", "graphml/campolide.graphml", "gmns-lima",
        "tntp/SiouxFalls_net.tntp", "geojson/krems_highways.geojson", "bay-detectors"}) {
    const auto folder = real_data("networks");
    if (!folder) continue;
    const Outcome starter =
        run_program({"env", "--chdir", *folder, build_dir() / "roadsense", "init", name});
    REQUIRE_MESSAGE(starter.status == 0, starter.err);
    const Scratch elsewhere;
    Simulation simulation(elsewhere.write("town.yaml", starter.out), {{"time.warmup", "0"}});
    for (int step = 0; step < 10; ++step) REQUIRE(simulation.step());
    CHECK_MESSAGE(simulation.summary().at("rmse") < simulation.summary().at("prior_rmse"), name);
  }
}

}  // namespace roadsense::test
