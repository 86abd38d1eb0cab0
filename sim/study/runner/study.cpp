#include "sim/study/runner/study.hpp"

#include <fmt/format.h>

#include <map>

#include "core/base/interrupt.hpp"

namespace roadsense {

Samples Study::samples(std::size_t combination,
                       const std::function<double(const RunRecord&)>& measure) const {
  Samples values(plan.days());
  for (std::size_t day = 0; day < plan.days(); ++day) {
    for (std::size_t seed = 0; seed < plan.seeds; ++seed) {
      const RunRecord& record = records[plan.run({combination, day, seed})];
      values[day].push_back(record.error.empty() ? measure(record) : kUnmeasured);
    }
  }
  return values;
}

Samples Study::samples(std::size_t combination, std::string_view figure) const {
  return samples(combination, [&](const RunRecord& record) { return record.figure(figure); });
}

std::vector<std::string> Study::failures() const {
  std::map<std::string, std::vector<std::size_t>> runs_by_cause;
  for (std::size_t run = 0; run < records.size(); ++run) {
    if (!records[run].error.empty()) runs_by_cause[records[run].error].push_back(run);
  }
  std::vector<std::string> lines;
  for (const auto& [cause, runs] : runs_by_cause) {
    const std::string more = runs.size() > 1 ? fmt::format(" and {} more", runs.size() - 1) : "";
    lines.push_back(fmt::format("the run ({}){} failed: {}", plan.describe(runs[0]), more, cause));
  }
  return lines;
}

RunRecord simulate(const Scenario& scenario, const Registry& registry, SetupCache& setups,
                   const Warn& warn, bool filmed) try {
  Simulation simulation(setups.prepare(scenario, warn), registry);
  Timeline timeline;
  simulation.add_observer(timeline);
  MapFilm film;
  if (filmed) simulation.add_observer(film);
  while (simulation.step()) continue;
  RunRecord record = make_record(simulation.outcome(), std::move(timeline), simulation.snapshot());
  record.maps.film = std::move(film);
  return record;
} catch (const Interrupted&) {
  throw;
} catch (const InputError& error) {
  return {.error = error.what(), .bad_input = true};
} catch (const std::exception& error) {
  return {.error = *error.what() != '\0' ? error.what() : "an exception with no message"};
} catch (...) {
  return {.error = "an exception of unknown type"};
}

}  // namespace roadsense
