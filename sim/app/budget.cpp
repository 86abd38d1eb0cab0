#include "sim/app/budget.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <chrono>

#include "sim/app/result_folder.hpp"
#include "sim/render/map/scene_info.hpp"
#include "sim/scenario/load.hpp"
#include "sim/study/budget/budget_report.hpp"
#include "sim/study/report/text_table.hpp"
#include "sim/study/runner/study_runner.hpp"

namespace roadsense {
namespace {

constexpr std::uint64_t kBudgetSeeds = 4;
constexpr std::uint64_t kMostBudgetSeeds = 10'000;

/// What all mixes have in common.
Scenario without_study(Scenario scenario, const Warn& warn) {
  if (std::ranges::none_of(scenario.fleet, has_price)) {
    throw InputError(
        scenario.time.origin.file, 0,
        "no group of the fleet has a price; give each that may be bought its own, as in cost: 500");
  }
  for (const FleetGroup& group : scenario.fleet) {
    if (!has_price(group) || !scenario.steers(group, "stationary") ||
        group.cost.value_or(CostOptions{}).each > 0)
      continue;
    throw InputError(
        scenario.time.origin.file, 0,
        "detectors drive nowhere, so they need a cost for each and not for the kilometre");
  }
  scenario.compare = {};
  const auto names_agents = [](const Event& event) {
    return std::holds_alternative<event::Fail>(event.action) ||
           std::holds_alternative<event::Join>(event.action);
  };
  if (std::erase_if(scenario.events, names_agents) > 0)
    warn("the events in which agents fail or join are left out, as each mix has other agents");
  return scenario;
}

}  // namespace

std::unique_ptr<BudgetResult> budget(const BudgetRequest& request, const Context& context) {
  const auto began = std::chrono::steady_clock::now();
  const double spend = request.spend.value_or(0);
  const std::uint64_t seeds = request.seeds.value_or(kBudgetSeeds);
  if (!(spend > 0 && spend < 1e18))
    throw InputError("--spend: give the sum that there is to spend, above 0");
  if (seeds < 1 || seeds > kMostBudgetSeeds)
    throw InputError(fmt::format("--seeds: must be from 1 to {}", kMostBudgetSeeds));
  const Cluster cluster;
  const Registry& registry = context.registry;
  auto result = std::make_unique<BudgetResult>();
  const Warn warn = cluster.leads() ? result->warnings_to(context) : [](const std::string&) {};
  Scenario scenario = without_study(request.load(registry), warn);
  ResultFolder folder("budget", cluster.leads() ? request.out : "", request.inputs(scenario),
                      *result, context, RunStore::kManifestName);
  folder.claim({"mixes.csv", "spending.csv", "demand.csv", "best.yaml", "summary.json",
                "report.html", "spending.svg", "spending.pdf", "map.png"});

  SetupCache setups;
  result->setup = setups.prepare(scenario, warn);
  const Setup& setup = *result->setup;
  for (std::size_t g = 0; g < scenario.fleet.size(); ++g)
    scenario.fleet[g].day = setup.scenario.fleet[g].day;
  const Offers offers = try_groups(scenario, setup, spend, setups, registry,
                                   [&](std::size_t done, std::size_t total) {
                                     if (cluster.leads())
                                       context.progress("trying each group", done, total);
                                   });
  const MixSearch search(scenario, setup, offers, kMostSpendFactor * spend);

  std::optional<RunStore> store;
  const auto run = [&](Study& study) {
    if (folder.staged() != nullptr) store.emplace("budget", *folder.staged(), study.plan, registry);
    run_study(study, {cluster, registry, setups, store ? &*store : nullptr, warn, context.inform,
                      context.progress});
    for (const std::string& failure : study.failures()) warn(failure);
    result->complete = result->complete && study.failures().empty();
  };
  result->findings =
      check_mixes(scenario, setup, search, spend, seeds,
                  {run, [&](std::string text) { return cluster.broadcast(std::move(text)); }});
  if (!cluster.leads()) return result;

  const CheckedMix& winner = result->findings.winner();
  if (winner.cost > spend * (1 + 1e-9))
    warn(fmt::format("every mix drove further than in its trial, and the best costs {}",
                     money(winner.cost)));
  std::vector<std::string> words{"roadsense",           "budget",  request.scenario,     "--spend",
                                 fmt::to_string(spend), "--seeds", std::to_string(seeds)};
  for (const std::string& value : request.set) words.insert(words.end(), {"--set", value});
  if (request.seed) words.insert(words.end(), {"--seed", std::to_string(*request.seed)});
  const BudgetReport report{setup, result->findings, basemap_of(setup, request.no_basemap),
                            request.no_title};
  report.add_to(result->files, {words, scenario_yaml(scenario, request.out, registry)},
                result->warnings);
  result->files.add_text("best.yaml", scenario_yaml(winner.scenario, request.out, registry));
  const std::chrono::duration<double> took = std::chrono::steady_clock::now() - began;
  folder.add_summary(scenario.seed, {report.figures(), {{"total", took.count()}}},
                     &setup.scenario.traffic);
  if (store) result->files.add_text(RunStore::kManifestName, store->manifest(folder.file_names()));
  folder.commit();
  result->text = report.text();
  if (!request.out.empty())
    result->text +=
        "\nReport: " + (std::filesystem::path(request.out) / "report.html").string() + '\n';
  return result;
}

Command budget_command() {
  const auto r = std::make_shared<BudgetRequest>();
  return {
      "budget", "Find the mix of buses, taxis, detectors and probes that maps best for a sum",
      "roadsense budget city --set fleet.cost=500 --spend 10000 --out results/budget",
      r->report_arguments(
          {{"--spend", "The sum, in the currency of the groups' cost", &r->spend, true},
           {"--seeds", fmt::format("Seeds on which each mix is checked (default {})", kBudgetSeeds),
            &r->seeds},
           {"--out", "The folder for the results; a search that was cut short goes on", &r->out,
            true}}),
      [r](const Context& context) { return budget(*r, context); }};
}

}  // namespace roadsense
