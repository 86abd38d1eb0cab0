#include "sim/study/design/plan.hpp"

#include <fmt/format.h>

#include <fmt/ranges.h>
#include <algorithm>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>

#include "core/base/step_time.hpp"
#include "sim/io/text/clock.hpp"
#include "sim/scenario/load.hpp"

namespace roadsense {
namespace {

constexpr std::size_t kMostRuns = 1'000'000;

Factor factor_of(const std::string& key, const std::vector<std::string>& values) {
  Factor factor{key, {}};
  for (const std::string& value : values) factor.choices.push_back({value, {{key, value}}});
  return factor;
}

Factor parse_factor(const std::string& text) {
  const std::size_t equals = text.find('=');
  if (equals == 0 || equals == std::string::npos) {
    throw InputError(fmt::format("--vary {}: write KEY=A,B,...", text));
  }
  const std::string key = text.substr(0, equals);
  if (key == "seed") throw InputError("--vary seed: use --seed and --seeds instead");
  if (key == "compare" || key.starts_with("compare.")) {
    throw InputError(fmt::format("--vary {}: it describes the study, so use --set", key));
  }
  const auto values = split_yaml_values(text.substr(equals + 1));
  if (values.empty()) throw InputError(fmt::format("--vary {}: give at least one value", key));
  return factor_of(key, values);
}

/// Of a parameter that is text or a list. JSON is YAML too.
std::string json_of(const Settings& settings, const Parameter& parameter) {
  using Json = nlohmann::json;
  const std::string& name = parameter.name;
  if (parameter.kind == Parameter::Kind::text) return Json(settings.texts.at(name)).dump();
  const bool has_texts = parameter.kind == Parameter::Kind::text_list;
  return (has_texts ? Json(settings.text_lists.at(name)) : Json(settings.number_lists.at(name)))
      .dump();
}

/// With the strongest baseline, which no bare name gives.
Factor every_policy(const Registry& registry) {
  Factor factor{"policy", {}};
  for (const Registry::Entry& entry : registry.entries()) {
    factor.choices.push_back({entry.name, {{"policy", entry.name}}});
    if (entry.name != "stalest") continue;
    const std::string weighted = "{name: stalest, weighted: true}";
    factor.choices.push_back({weighted, {{"policy", weighted}}});
  }
  return factor;
}

/// The bare name of the scenario's own policy means that policy as the scenario sets it.
void keep_parameters(Factor& factor, const PolicyChoice& policy, const Registry& registry) {
  for (CompareCase& choice : factor.choices) {
    if (choice.label != policy.name) continue;
    for (const Parameter& parameter : registry.find(policy.name)->parameters) {
      if (!policy.settings.contains(parameter.name)) {
        choice.overrides.push_back(
            {"policy." + parameter.name, json_of(policy.settings, parameter)});
        continue;
      }
      const double value = policy.settings.at(parameter.name);
      choice.overrides.push_back(
          {"policy." + parameter.name, parameter.kind == Parameter::Kind::flag
                                           ? fmt::to_string(value != 0)
                                           : fmt::to_string(value)});
    }
  }
}

std::vector<Factor> gather_factors(const PlanRequest& request, const Scenario& base,
                                   const Registry& registry) {
  std::vector<Factor> factors;
  if (!base.compare.cases.empty()) factors.push_back({"case", base.compare.cases});
  for (const std::string& text : request.vary) {
    Factor factor = parse_factor(text);
    for (const Factor& earlier : factors) {
      if (earlier.key != factor.key) continue;
      throw InputError(fmt::format("--vary {} is given twice: list its values once", factor.key));
    }
    factors.push_back(std::move(factor));
  }
  const bool varies_policy = std::ranges::count(factors, "policy", &Factor::key) > 0;
  if (factors.empty() || (base.compare.every_policy && !varies_policy)) {
    factors.push_back(every_policy(registry));
  }
  for (Factor& factor : factors) {
    if (factor.key == "policy") keep_parameters(factor, base.policy, registry);
  }
  return factors;
}

/// The last factor changes fastest.
std::vector<Combination> cross(const Plan& plan) {
  std::vector<Combination> combinations(1);
  for (const Factor& factor : plan.factors) {
    if (combinations.size() * factor.choices.size() > kMostRuns / plan.seeds / plan.days()) {
      throw InputError(fmt::format("the study would take more than {} runs", kMostRuns));
    }
    std::vector<Combination> longer;
    for (const Combination& combination : combinations) {
      for (std::size_t choice = 0; choice < factor.choices.size(); ++choice) {
        longer.emplace_back(combination).choices.push_back(choice);
      }
    }
    combinations = std::move(longer);
  }
  return combinations;
}

/// `--set`, then the case, then `--vary`, where `policy` goes before `policy.lookahead`, which it
/// would otherwise wipe out.
std::vector<Override> overrides_of(const Plan& plan, const Combination& combination,
                                   std::vector<Override> overrides) {
  std::multimap<std::size_t, const CompareCase*> by_depth;
  for (std::size_t f = 0; f < plan.factors.size(); ++f) {
    const Factor& factor = plan.factors[f];
    by_depth.emplace(std::count(factor.key.begin(), factor.key.end(), '.'),
                     &factor.choices[combination.choices[f]]);
  }
  for (const auto& [depth, choice] : by_depth) {
    overrides.insert(overrides.end(), choice->overrides.begin(), choice->overrides.end());
  }
  return overrides;
}

/// Refuses a study in which every entry would be the same fleet under another policy's name.
void check_policy_is_used(const Plan& plan) {
  const auto is_policy = [](const Factor& f) {
    return f.key == "policy" || f.key.starts_with("policy.");
  };
  if (std::none_of(plan.factors.begin(), plan.factors.end(), is_policy)) return;
  for (const Combination& combination : plan.combinations) {
    for (const FleetGroup& group : combination.scenario.fleet) {
      if (!group.policy && group.follows_policy()) return;
    }
  }
  throw InputError(
      "no group of the fleet follows the scenario's policy, so varying it changes nothing; vary a "
      "group's own, as in --vary fleet.0.policy=patrol,random");
}

/// A value speaks for itself only where it is a name.
std::string name_part(const Factor& factor, std::size_t choice) {
  const std::string& label = factor.choices[choice].label;
  const bool is_name = factor.key == "case" || factor.key == "policy" || factor.key == "fusion";
  std::string part = is_name ? label : factor.key + '=' + label;
  const auto repeats = std::count_if(factor.choices.begin(), factor.choices.begin() + choice,
                                     [&](const CompareCase& c) { return c.label == label; });
  return repeats == 0 ? part : fmt::format("{} ({})", part, repeats + 1);
}

/// What is left of two cases' labels without their fleet sizes: `ours` of `ours-4` and `ours-8`.
std::string shared_stem(const std::string& a, const std::string& b) {
  const std::string stem(a.begin(), std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first);
  const std::size_t last = stem.find_last_of(" -_,");
  return last == std::string::npos ? "" : stem.substr(0, stem.find_last_not_of(" -_,", last) + 1);
}

/// Names what the given combinations have in common.
std::string common_name(const Plan& plan, const std::vector<std::size_t>& members) {
  std::vector<std::string> parts;
  for (std::size_t f = 0; f < plan.factors.size(); ++f) {
    const Factor& factor = plan.factors[f];
    const std::string first = name_part(factor, plan.combinations[members.front()].choices[f]);
    std::string part = first;
    for (const std::size_t member : members) {
      const std::string other = name_part(factor, plan.combinations[member].choices[f]);
      if (other == first) continue;
      // Each stem starts `first`, so the least is the shortest.
      part = std::min(part, factor.key == "case" ? shared_stem(first, other) : "");
    }
    if (!part.empty()) parts.push_back(part);
  }
  if (parts.empty()) return plan.combinations[members.front()].scenario.policy.name;
  return fmt::format("{}", fmt::join(parts, ", "));
}

/// The first factor competes within each choice of the others; but cases are settings for policies.
void name_entries(Plan& plan) {
  std::vector<std::size_t> varied;
  for (std::size_t f = 0; f < plan.factors.size(); ++f) {
    const Factor& factor = plan.factors[f];
    const bool is_size = factor.key.ends_with(".agents") || factor.key.ends_with(".share");
    if (!is_size && factor.choices.size() > 1) varied.push_back(f);
  }
  if (varied.size() < 2) return;
  const bool cases_are_settings =
      plan.factors[varied[0]].key == "case" && plan.factors[varied[1]].key == "policy";
  plan.entry_factor = varied[cases_are_settings ? 1 : 0];
  for (Combination& combination : plan.combinations) {
    for (std::size_t f = 0; f < plan.factors.size(); ++f) {
      std::string& name = f == plan.entry_factor ? combination.entry : combination.setting;
      name += (name.empty() ? "" : ", ") + name_part(plan.factors[f], combination.choices[f]);
    }
  }
}

std::string all_but_fleet_size(Scenario scenario, const Registry& registry) {
  for (FleetGroup& group : scenario.fleet) {
    group.agents = 1;
    group.share.reset();
  }
  return scenario_yaml(scenario, "/", registry);
}

void find_variants(Plan& plan, const Registry& registry) {
  // A combination that is listed twice makes two variants.
  std::map<std::pair<std::string, std::size_t>, std::size_t> repeats;
  std::map<std::pair<std::string, std::size_t>, std::size_t> places;
  for (std::size_t c = 0; c < plan.combinations.size(); ++c) {
    Combination& combination = plan.combinations[c];
    const std::string rest = all_but_fleet_size(combination.scenario, registry);
    const std::size_t repeat = repeats[{rest, combination.agents}]++;
    combination.variant = places.try_emplace({rest, repeat}, places.size()).first->second;
    plan.variants.resize(places.size());
    plan.variants[combination.variant].combinations.push_back(c);
  }
  for (Variant& variant : plan.variants) {
    variant.name = common_name(plan, variant.combinations);
    std::sort(variant.combinations.begin(), variant.combinations.end(), [&](auto a, auto b) {
      return plan.combinations[a].agents < plan.combinations[b].agents;
    });
  }
}

/// Gives `scenario` a start whose time of day can be carried over to other days.
void date_start(Scenario& scenario, SetupCache& setups, const Warn& warn) {
  if (scenario.time.start && scenario.time.start->dated) return;
  const auto setup = setups.prepare(scenario, warn);
  if (setup->recorded && !setup->start.dated) {
    throw InputError(
        "compare.days needs traffic with dates: give traffic.start, or vary time.start");
  }
  scenario.time.start = setup->start;
}

/// How many vehicles a group has that is not steered shows only in its file, or in the traffic.
void count_agents(Combination& combination, Scenario scenario, SetupCache& setups,
                  const Warn& warn) {
  const auto is_known = [](const FleetGroup& group) {
    return group.follows_policy() && group.agents > 0;
  };
  const auto setup =
      std::ranges::all_of(scenario.fleet, is_known) ? nullptr : setups.prepare(scenario, warn);
  if (setup) scenario = setup->scenario;
  double drawn = 0;
  double recorded = 0;
  for (std::size_t g = 0; g < scenario.fleet.size(); ++g) {
    const FleetGroup& group = scenario.fleet[g];
    combination.agents += group.agents;
    if (!group.share) continue;
    const double all = setup->traces[g] ? static_cast<double>(setup->traces[g]->vehicles.size())
                                        : static_cast<double>(group.agents) / *group.share;
    drawn += *group.share * all;
    recorded += all;
  }
  if (recorded > 0) combination.share = drawn / recorded;
}

}  // namespace

std::set<std::string> policy_names(const Scenario& scenario) {
  std::set<std::string> names{scenario.policy.name};
  for (const FleetGroup& group : scenario.fleet) {
    if (group.policy) names.insert(group.policy->name);
  }
  for (const Event& event : scenario.events) {
    if (const auto* change = std::get_if<event::SwitchPolicy>(&event.action)) {
      names.insert(change->policy.name);
    }
  }
  return names;
}

RunPlace Plan::place(std::size_t run) const {
  return {run / seeds / days(), run / seeds % days(), run % seeds};
}

std::size_t Plan::run(RunPlace place) const {
  return (place.combination * days() + place.day) * seeds + place.seed;
}

Scenario Plan::scenario(std::size_t run) const {
  const RunPlace at = place(run);
  Scenario scenario = combinations[at.combination].scenario;
  scenario.seed = base.seed + at.seed;
  if (!base.compare.days.empty() && scenario.time.start) {
    const double time_of_day_s = std::fmod(scenario.time.start->seconds, kDayS);
    scenario.time.start = Instant{base.compare.days[at.day].seconds + time_of_day_s, true};
  }
  return scenario;
}

std::string Plan::describe(std::size_t run) const {
  const RunPlace at = place(run);
  return fmt::format("{}, {}seed {}", combinations[at.combination].name,
                     base.compare.days.empty() ? "" : date(at.day) + ", ", base.seed + at.seed);
}

std::string Plan::date(std::size_t day) const {
  return format_date(base.compare.days[day].seconds);
}

const std::string& Plan::label(std::size_t combination, std::size_t factor) const {
  return factors[factor].choices[combinations[combination].choices[factor]].label;
}

const char* usual_metric(const Plan& plan) {
  const auto has_weights = [](const Combination& combination) {
    const WeightOptions& o = combination.scenario.task.weights;
    return !o.file.empty() || !o.segments.empty() || !o.listed.empty() ||
           o.classes != WeightOptions().classes;
  };
  return std::ranges::any_of(plan.combinations, has_weights) ? "weighted_rmse" : "agent_rmse";
}

Plan make_plan(const PlanRequest& request, const Registry& registry, SetupCache& setups,
               const Warn& warn) {
  if (request.seeds == 0) throw InputError("--seeds must be at least 1");
  Plan plan{.base = load_scenario(request.scenario, request.overrides, registry),
            .seeds = request.seeds};
  plan.factors = gather_factors(request, plan.base, registry);
  plan.combinations = cross(plan);
  for (std::size_t c = 0; c < plan.combinations.size(); ++c) {
    Combination& combination = plan.combinations[c];
    combination.name = common_name(plan, {c});
    combination.scenario = load_scenario(
        request.scenario, overrides_of(plan, combination, request.overrides), registry);
    if (combination.scenario.seed != plan.base.seed) {
      throw InputError(fmt::format("'{}' sets the seed, which all runs share", combination.name));
    }
    combination.scenario.compare = {};
    combination.is_yardstick = std::ranges::any_of(
        policy_names(combination.scenario),
        [&](const std::string& name) { return registry.find(name)->sees_truth; });
    if (!plan.base.compare.days.empty()) date_start(combination.scenario, setups, warn);
    count_agents(combination, plan.scenario(plan.run({c})), setups, warn);
  }
  check_policy_is_used(plan);
  find_variants(plan, registry);
  name_entries(plan);
  return plan;
}

}  // namespace roadsense
