#include "sim/metrics/registered_metrics.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <roadsense/metric.hpp>
#include <stdexcept>

namespace roadsense {

Metric find_metric(std::string_view name, const Registry& registry) {
  for (const Registry::MetricEntry& entry : registry.metric_entries()) {
    if (entry.name != name) continue;
    return {entry.name, "Value of " + entry.name, entry.unit,
            entry.higher_is_better ? Metric::Best::highest : Metric::Best::lowest,
            Metric::Scope::step};
  }
  return find_metric(name);
}

bool is_metric_name_taken(std::string_view name) {
  constexpr std::array<std::string_view, 6> kOtherColumns{"step", "time", "case",
                                                          "day",  "seed", "error"};
  return std::ranges::count(known_metrics(), name, &Metric::name) > 0 ||
         std::ranges::count(kOtherColumns, name) > 0;
}

RegisteredMetrics::RegisteredMetrics(const Registry& registry, const Network& network,
                                     std::span<const double> weights)
    : entries_(registry.metric_entries()), network_(network), means_(entries_.size()) {
  for (const Registry::MetricEntry& entry : entries_) {
    if (is_metric_name_taken(entry.name)) {
      throw std::invalid_argument("there is already a metric or a column named '" + entry.name +
                                  "'");
    }
  }
  if (entries_.empty()) return;
  weights_.assign(weights.begin(), weights.end());
  weights_.resize(network.size(), 1);
}

void RegisteredMetrics::score(Snapshot& step, std::span<const HeldMap> own_maps, bool counts) {
  if (entries_.empty()) return;
  std::vector<std::vector<double>> speeds;
  for (const HeldMap& map : own_maps) speeds.insert(speeds.end(), map.holders, map.field.mean);
  const ScoredStep scored{network_, step.time_s, step.truth, weights_, step.field, speeds};
  for (std::size_t i = 0; i < entries_.size(); ++i) {
    const double value = entries_[i].score(scored);
    step.scores.push_back({entries_[i].name, value});
    if (!counts || std::isnan(value)) continue;
    means_[i].sum += value;
    means_[i].steps += 1;
  }
}

std::vector<Figure> RegisteredMetrics::figures() const {
  std::vector<Figure> figures;
  figures.reserve(entries_.size());
  for (std::size_t i = 0; i < entries_.size(); ++i) {
    figures.push_back(
        {entries_[i].name, means_[i].steps > 0 ? means_[i].sum / means_[i].steps : NAN});
  }
  return figures;
}

}  // namespace roadsense
