#include "sim/study/budget/mix_check.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>
#include <cmath>
#include <numeric>
#include <sstream>

#include "sim/metrics/metric.hpp"
#include "sim/study/report/fleet_words.hpp"
#include "sim/study/report/text_table.hpp"

namespace roadsense {
namespace {

constexpr std::size_t kRivals = 2;

class MixChecker {
 public:
  MixChecker(const Scenario& scenario, const Setup& setup, const MixSearch& search,
             const MixRunner& runner)
      : scenario_(scenario), setup_(setup), search_(search), runner_(runner) {
    for (std::size_t g = 0; g < scenario.fleet.size(); ++g) {
      if (has_price(scenario.fleet[g])) priced_.push_back(g);
    }
  }

  BudgetFindings check(double spend, std::size_t seeds) {
    found_ = {.spend = spend, .seeds = seeds};
    for (const Mix& mix : search_.candidates(spend)) found_.mixes.push_back(entry(mix.name, mix));
    rank_candidates();

    const CheckedMix& winner = found_.winner();
    add_spending(winner.mix);
    add_ablations(winner.mix);
    if (setup_.traffic_plan) add_demands();
    std::vector<std::vector<CheckedMix>*> lists{&found_.spending, &found_.ablations};
    for (DemandCheck& demand : found_.demands) lists.push_back(&demand.mixes);
    simulate(lists);

    found_.spending.push_back(winner);
    std::ranges::stable_sort(found_.spending, {}, &CheckedMix::cost);
    for (auto* list : {&found_.mixes, &found_.spending, &found_.ablations})
      set_against(*list, winner.errors);
    for (DemandCheck& demand : found_.demands)
      set_against(demand.mixes, demand.mixes.front().errors);
    return std::move(found_);
  }

 private:
  CheckedMix entry(std::string name, const Mix& mix) const {
    CheckedMix checked{std::move(name), mix, search_.scenario_of(mix)};
    for (const FleetGroup& group : setup_.scenario.fleet)
      checked.sizes.push_back(static_cast<double>(group.agents));
    for (std::size_t i = 0; i < priced_.size(); ++i)
      checked.sizes[priced_[i]] = static_cast<double>(mix.purchases[i].agents);
    return checked;
  }

  Study simulate(const std::vector<std::vector<CheckedMix>*>& lists) {
    Study study{{.base = scenario_, .seeds = found_.seeds}};
    for (const auto* list : lists) {
      for (const CheckedMix& mix : *list)
        study.plan.combinations.push_back({.scenario = mix.scenario, .name = mix.name});
    }
    if (study.plan.combinations.empty()) return study;
    found_.metric = usual_metric(study.plan);
    runner_.run(study);
    std::size_t combination = 0;
    for (auto* list : lists) {
      for (CheckedMix& mix : *list) {
        mix.cost = std::fmax(mean_interval(study.samples(combination, "cost")).mean, 0);
        // Where none of a small fleet is on the road after the warm-up, its map is still scored.
        mix.errors = study.samples(combination++, [&](const RunRecord& record) {
          const double own = record.figure(found_.metric);
          return std::isnan(own) ? record.figure("rmse") : own;
        });
        mix.error = mean_interval(mix.errors);
      }
    }
    return study;
  }

  void rank_candidates() {
    std::vector<CheckedMix>& mixes = found_.mixes;
    const Study study = simulate({&mixes});
    std::vector<std::size_t> order(mixes.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t i) {
      return std::tuple(mixes[i].cost > found_.spend * (1 + 1e-9),
                        found_.seeds - count_measured(mixes[i].errors),
                        std::fmin(mixes[i].error.mean, HUGE_VAL));
    });
    std::istringstream leaders(runner_.broadcast(fmt::format("{}", fmt::join(order, " "))));
    std::vector<CheckedMix> ranked;
    for (std::size_t& i : order) {
      leaders >> i;
      ranked.push_back(std::move(mixes[i]));
    }
    mixes = std::move(ranked);

    const RunRecord& first = study.records[study.plan.run({order.front()})];
    found_.maps = first.maps;
    for (const Figure& each : first.figures)
      found_.figures.push_back(
          {each.name, mean_interval(study.samples(order.front(), each.name)).mean});
    found_.prior_error =
        mean_interval(study.samples(order.front(), find_metric(found_.metric).with_no_fleet()));
  }

  void add_spending(const Mix& winner) {
    for (const double factor : {0.0, 0.25, 0.5, kMostSpendFactor}) {
      CheckedMix other = entry(fmt::format("the same split of {}", money(factor * found_.spend)),
                               search_.buy(winner.split, factor * found_.spend));
      const auto is_same = [&](const CheckedMix& known) {
        return known.mix.purchases == other.mix.purchases;
      };
      if (other.scenario.fleet.empty() || is_same(found_.winner()) ||
          std::ranges::any_of(found_.spending, is_same))
        continue;
      found_.spending.push_back(std::move(other));
    }
  }

  void add_ablations(const Mix& winner) {
    if (found_.winner().scenario.fleet.size() < 2) return;
    for (std::size_t i = 0; i < priced_.size(); ++i) {
      if (winner.purchases[i].agents == 0) continue;
      Mix less = winner;
      less.purchases[i] = {};
      found_.ablations.push_back(entry(group_label(scenario_, priced_[i]), less));
    }
  }

  void add_demands() {
    for (const double factor : {0.8, 1.2}) {
      DemandCheck& demand = found_.demands.emplace_back(DemandCheck{factor});
      for (const CheckedMix& mix :
           std::span(found_.mixes).first(std::min(found_.mixes.size(), kRivals + 1))) {
        demand.mixes.emplace_back(mix).scenario.traffic.scale *= factor;
      }
    }
  }

  static void set_against(std::vector<CheckedMix>& mixes, const Samples& reference) {
    for (CheckedMix& mix : mixes) mix.difference = mean_interval(paired(mix.errors, -1, reference));
  }

  const Scenario& scenario_;
  const Setup& setup_;
  const MixSearch& search_;
  const MixRunner& runner_;
  /// The group of each offer.
  std::vector<std::size_t> priced_;
  BudgetFindings found_;
};

}  // namespace

const CheckedMix& DemandCheck::leader() const {
  return *std::ranges::min_element(mixes, {}, [](const CheckedMix& mix) { return mix.error.mean; });
}

BudgetFindings check_mixes(const Scenario& scenario, const Setup& setup, const MixSearch& search,
                           double spend, std::size_t seeds, const MixRunner& runner) {
  return MixChecker(scenario, setup, search, runner).check(spend, seeds);
}

}  // namespace roadsense
