#pragma once

#include <roadsense/registry.hpp>
#include <span>
#include <string_view>
#include <vector>

#include "sim/metrics/metric.hpp"
#include "sim/metrics/scoring.hpp"

namespace roadsense {

/// A built-in metric, or one that a program has added.
Metric find_metric(std::string_view name, const Registry& registry);

/// By a built-in metric, or by another column of the tables that hold metrics.
bool is_metric_name_taken(std::string_view name);

/// Scores one run by the metrics that a program has added.
class RegisteredMetrics {
 public:
  /// All must outlive it. Throws std::invalid_argument if a metric has a built-in one's name.
  RegisteredMetrics(const Registry& registry, const Network& network,
                    std::span<const double> weights);

  /// Appends to the step's scores.
  void score(Snapshot& step, std::span<const HeldMap> own_maps, bool counts);
  /// Means over the steps that counted.
  std::vector<Figure> figures() const;

 private:
  struct Mean {
    double sum = 0;
    double steps = 0;
  };

  std::span<const Registry::MetricEntry> entries_;
  const Network& network_;
  std::vector<double> weights_;
  std::vector<Mean> means_;
};

}  // namespace roadsense
