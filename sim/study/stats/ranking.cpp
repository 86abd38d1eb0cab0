#include "sim/study/stats/ranking.hpp"

#include <fmt/format.h>

#include <fmt/ranges.h>
#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <utility>

namespace roadsense {
namespace {

/// For each combination, the one that has `choice` for `factor` and is otherwise the same.
std::vector<std::size_t> with_choice(const Plan& plan, std::size_t factor, std::size_t choice) {
  std::size_t stride = 1;
  for (std::size_t f = factor + 1; f < plan.factors.size(); ++f) {
    stride *= plan.factors[f].choices.size();
  }
  std::vector<std::size_t> references;
  for (std::size_t c = 0; c < plan.combinations.size(); ++c) {
    references.push_back(c - plan.combinations[c].choices[factor] * stride + choice * stride);
  }
  return references;
}

std::vector<std::size_t> at_same_size(const Plan& plan, const Variant& variant) {
  std::vector<std::size_t> references;
  for (const Combination& combination : plan.combinations) {
    const auto found =
        std::find_if(variant.combinations.begin(), variant.combinations.end(),
                     [&](auto c) { return plan.combinations[c].agents == combination.agents; });
    if (found == variant.combinations.end()) {
      throw InputError(
          fmt::format("--baseline {} has no fleet of {} agents", variant.name, combination.agents));
    }
    references.push_back(*found);
  }
  return references;
}

std::vector<RankGroup> groups_by_setting(const Plan& plan) {
  std::vector<RankGroup> groups;
  for (std::size_t c = 0; c < plan.combinations.size(); ++c) {
    const std::string& setting = plan.combinations[c].setting;
    auto group = std::ranges::find(groups, setting, &RankGroup::setting);
    if (group == groups.end()) group = groups.insert(group, {.setting = setting});
    group->placings.push_back({.combination = c});
  }
  return groups;
}

/// A group for each fleet size, unless one of them would have nothing to compare.
std::vector<RankGroup> groups_by_size(const Plan& plan) {
  std::map<std::size_t, RankGroup> by_size;
  RankGroup all;
  for (std::size_t c = 0; c < plan.combinations.size(); ++c) {
    by_size[plan.combinations[c].agents].placings.push_back({.combination = c});
    all.placings.push_back({.combination = c});
  }
  std::vector<RankGroup> groups;
  for (auto& [agents, group] : by_size) {
    if (by_size.size() == 1 || group.placings.size() == 1) return {all};
    group.agents = agents;
    groups.push_back(std::move(group));
  }
  return groups;
}

void order(RankGroup& group, const Study& study, const Metric& metric) {
  auto& placings = group.placings;
  for (Placing& placing : placings) {
    const Samples samples = study.samples(placing.combination, metric.name);
    placing.runs = count_measured(samples);
    placing.score = mean_interval(samples);
  }
  const auto loss = [&](const Placing& placing) {
    return placing.runs == 0 ? HUGE_VAL : metric.loss(placing.score.mean);
  };
  const auto is_yardstick = [&](const Placing& placing) {
    return study.plan.combinations[placing.combination].is_yardstick;
  };
  std::ranges::stable_sort(placings, {}, [&](const Placing& placing) {
    return std::pair(is_yardstick(placing), loss(placing));
  });
  for (std::size_t i = 0; i < placings.size(); ++i) {
    if (placings[i].runs == 0 || is_yardstick(placings[i])) break;
    const bool tied = i > 0 && loss(placings[i]) == loss(placings[i - 1]);
    placings[i].rank = tied ? placings[i - 1].rank : i + 1;
  }
}

void judge(Placing& placing, const Study& study, const Ranking& ranking) {
  const Metric& metric = ranking.metric;
  const Samples own = study.samples(placing.combination, metric.name);
  const Samples reference = study.samples(placing.reference, metric.name);
  placing.difference = mean_interval(paired(own, -1, reference), ranking.comparisons);
  bool separate = placing.difference.excludes(0);
  bool better = (placing.difference.mean < 0) == (metric.best != Metric::Best::highest);
  if (metric.best == Metric::Best::nominal) {
    // |a - n| - |b - n| has the sign of (a - b)(a + b - 2n), so both signs must be known.
    const Interval sum = mean_interval(paired(own, 1, reference), ranking.comparisons);
    separate = separate && sum.excludes(2 * metric.nominal);
    if (sum.mean < 2 * metric.nominal) better = !better;
  }
  placing.verdict = !separate ? Verdict::inseparable : better ? Verdict::better : Verdict::worse;
}

}  // namespace

std::string_view verdict_name(Verdict verdict) {
  constexpr std::array kNames{"best",        "baseline", "better",   "worse",
                              "inseparable", "unscored", "yardstick"};
  return kNames.at(static_cast<std::size_t>(verdict));
}

std::string RankGroup::title() const {
  return agents ? fmt::format("Fleet of {}", *agents) : setting;
}

std::size_t entry_number(const RankGroup& group, const Plan& plan, std::size_t combination) {
  const Combination& entry = plan.combinations[combination];
  if (!group.setting.empty()) return entry.choices[plan.entry_factor.value_or(0)];
  return group.agents ? entry.variant : combination;
}

const std::string& name_in(const RankGroup& group, const Plan& plan, std::size_t combination) {
  const Combination& entry = plan.combinations[combination];
  if (!group.setting.empty()) return entry.setting == group.setting ? entry.entry : entry.name;
  return group.agents == entry.agents ? plan.variants[entry.variant].name : entry.name;
}

std::vector<std::size_t> find_baselines(const Plan& plan, const std::string& baseline) {
  std::vector<std::string> options;
  std::vector<std::vector<std::size_t>> matches;
  for (std::size_t f = 0; f < plan.factors.size(); ++f) {
    const Factor& factor = plan.factors[f];
    const std::size_t earlier_matches = matches.size();
    for (std::size_t choice = 0; choice < factor.choices.size(); ++choice) {
      const std::string& label = factor.choices[choice].label;
      options.push_back(factor.key + '=' + label);
      if ((baseline == label || baseline == options.back()) && matches.size() == earlier_matches) {
        matches.push_back(with_choice(plan, f, choice));
      }
    }
  }
  if (matches.size() == 1) return matches.front();
  for (const Variant& variant : plan.variants) {
    if (variant.name == baseline) return at_same_size(plan, variant);
  }
  throw InputError(fmt::format("--baseline {} {}: use one of {}", baseline,
                               matches.empty() ? "is not in the study" : "is ambiguous",
                               fmt::join(options, "; ")));
}

Ranking rank(const Study& study, const Metric& metric, const std::vector<std::size_t>& baselines) {
  const Plan& plan = study.plan;
  Ranking ranking{metric, plan.entry_factor ? groups_by_setting(plan) : groups_by_size(plan)};
  std::vector<Placing*> compared;
  for (RankGroup& group : ranking.groups) {
    order(group, study, metric);
    const std::size_t before = compared.size();
    for (Placing& placing : group.placings) {
      placing.reference =
          baselines.empty() ? group.placings.front().combination : baselines[placing.combination];
      if (placing.runs == 0) continue;
      if (placing.reference != placing.combination) {
        compared.push_back(&placing);
        continue;
      }
      placing.difference = {0, 0, 0};
      placing.verdict = baselines.empty() ? Verdict::best : Verdict::baseline;
    }
    const std::size_t others = compared.size() - before;
    ranking.comparisons += baselines.empty() ? others * (others + 1) / 2 : others;
  }
  for (Placing* placing : compared) judge(*placing, study, ranking);
  for (RankGroup& group : ranking.groups) {
    for (Placing& placing : group.placings) {
      if (placing.runs > 0 && placing.rank == 0) placing.verdict = Verdict::yardstick;
    }
  }
  return ranking;
}

}  // namespace roadsense
