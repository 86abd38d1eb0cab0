#include "sim/study/stats/target.hpp"

#include <fmt/format.h>

#include <cmath>

#include "sim/io/text/quantity.hpp"
#include "sim/metrics/registered_metrics.hpp"

namespace roadsense {
namespace {

bool is_ceiling(const Target& target) { return target.metric.best != Metric::Best::highest; }

/// The end of the interval that is least in the target's favour.
double bound(const Study& study, std::size_t combination, std::string_view figure,
             const Target& target) {
  const Interval interval = mean_interval(study.samples(combination, figure));
  return is_ceiling(target) ? interval.high : interval.low;
}

bool meets(double value, const Target& target) {
  return is_ceiling(target) ? value <= target.level : value >= target.level;
}

std::string answer(const Study& study, const Variant& variant, const Target& target) {
  std::string shortfall = "none of the fleets tried gave an interval";
  for (const std::size_t combination : variant.combinations) {
    const double prior = bound(study, combination, target.metric.with_no_fleet(), target);
    if (meets(prior, target)) {
      return fmt::format("the prior already meets it, with no agents (bound {:.4g})", prior);
    }
    const double value = bound(study, combination, target.metric.name, target);
    if (std::isnan(value)) continue;
    const std::size_t agents = study.plan.combinations[combination].agents;
    std::string fleet = fmt::format("{} agent{}", agents, agents == 1 ? "" : "s");
    if (const auto share = study.plan.combinations[combination].share) {
      fleet += fmt::format(", a share of {:.4g}", *share);
    }
    if (meets(value, target)) return fmt::format("{} (bound {:.4g})", fleet, value);
    shortfall = fmt::format("none of the fleets tried (bound {:.4g} with {})", value, fleet);
  }
  return shortfall;
}

}  // namespace

Target parse_target(const std::string& text, const Plan& plan, const Registry& registry) try {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos) throw InputError("write METRIC=VALUE, such as rmse=8");
  if (plan.days() == 1 && plan.seeds == 1) throw InputError("an interval needs at least 2 seeds");
  const Metric metric = find_metric(text.substr(0, equals), registry);
  const Dimension dimension = metric.unit == "km/h"    ? Dimension::speed
                              : metric.unit == "s"     ? Dimension::time
                              : metric.unit == "bytes" ? Dimension::bytes
                                                       : Dimension::none;
  return {metric, parse_quantity(text.substr(equals + 1), dimension)};
} catch (const InputError& error) {
  throw InputError(fmt::format("--target {}: {}", text, error.what()));
}

std::string target_question(const Target& target) {
  return fmt::format("Smallest fleet with {} of at {} {:g}, by the {} bound of its 95% interval",
                     target.metric.name_with_unit(), is_ceiling(target) ? "most" : "least",
                     target.level, is_ceiling(target) ? "upper" : "lower");
}

std::vector<std::string> target_answers(const Study& study, const Target& target) {
  std::vector<std::string> answers;
  for (const Variant& variant : study.plan.variants) {
    const bool is_yardstick = study.plan.combinations[variant.combinations.front()].is_yardstick;
    answers.push_back(variant.name + (is_yardstick ? " (sees the truth): " : ": ") +
                      answer(study, variant, target));
  }
  return answers;
}

}  // namespace roadsense
