// The default fusion against `full` as it runs and against `raw`, on the same readings.
#include <fmt/format.h>

#include "tests/bench/scenes.hpp"
#include "tests/bench/targets.hpp"
#include "tests/support/paths.hpp"

namespace roadsense::bench {
namespace {

struct City {
  int segments = 0;
  int agents = 0;
  const char* duration = "";
};

void compare_on(const City& city, Bound bound = Bound::none, double most_time = 0) {
  const auto run = [&](const char* fusion) {
    return measure("city", {{"network.generate.segments", std::to_string(city.segments)},
                            {"fleet.agents", std::to_string(city.agents)},
                            {"time.duration", city.duration},
                            {"policy", "patrol"},
                            {"traffic.model", "field"},
                            {"fleet.motion", "hop"},
                            {"fusion", fusion}});
  };
  const Measured district = run("d2fas-district");
  const std::string what = fmt::format("{} segments, {} agents: ", city.segments, city.agents);
  report(what + "d2fas-district's agent_rmse", district.figures.at("agent_rmse"));
  const Measured full = run("full");
  report(what + "full's agent_rmse", full.figures.at("agent_rmse"));
  report(what + "d2fas-district's time of fusion over full's",
         district.fusion_wall_s / full.fusion_wall_s, bound, most_time);
  const Measured raw = run("raw");
  report(what + "raw's agent_rmse", raw.figures.at("agent_rmse"));
  report(what + "d2fas-district's time of fusion over raw's",
         district.fusion_wall_s / raw.fusion_wall_s);
}

void small_city() { compare_on({775, 8, "3h"}, Bound::at_most, 0.7); }
void middle_city() { compare_on({4000, 50, "1h"}, Bound::at_most, 0.05); }
void large_city() { compare_on({15'000, 10, "1h"}); }

void dense_fleet() {
  const auto file = test::real_data("los-angeles/scenario.yaml");
  if (!file) return;
  const auto rmse = [&](const char* fusion) {
    return measure(*file, {{"fleet.agents", "100"}, {"policy", "random"}, {"fusion", fusion}})
        .figures.at("rmse");
  };
  const double full = rmse("full");
  const std::string what = "Los Angeles, 100 agents on random walks: ";
  report(what + "d2fas-district's rmse over full's", rmse("d2fas-district") / full, Bound::at_most,
         1.02);
  report(what + "regional's rmse over full's", rmse("regional") / full, Bound::at_most, 1.03);
  report(what + "d2fas-plus's rmse over full's", rmse("d2fas-plus") / full);
}

const bool registered = add_case("slow/dense_fleet", dense_fleet) &&
                        add_case("against_exact_775", small_city) &&
                        add_case("slow/against_exact_4000", middle_city) &&
                        add_case("slow/against_exact_15000", large_city);

}  // namespace
}  // namespace roadsense::bench
