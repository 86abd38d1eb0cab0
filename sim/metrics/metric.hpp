#pragma once

#include <vector>

#include "sim/metrics/figure.hpp"

namespace roadsense {

struct ScoreSums;

/// The one declaration of a figure that a run gives, and that a study can rank on.
struct Metric {
  /// A figure that only describes the run has `none`, and ranks from the lowest up.
  enum class Best { lowest, highest, nominal, none };
  /// Whether it has a value at each step too, or only for a whole run.
  enum class Scope { step, run };

  std::string name;
  /// In plain words.
  std::string label;
  std::string unit = "";
  Best best = Best::lowest;
  Scope scope = Scope::run;
  /// Null for a count or a timing, which the engine gives under this name.
  double (*from_sums)(const ScoreSums&) = nullptr;
  /// The best value, for Best::nominal.
  double nominal = 0;

  /// The name of the figure that gives its value with no cars at all; empty if none does.
  std::string_view with_no_fleet() const;
  /// The better `value` is, the lower this is.
  double loss(double value) const;
  /// Such as `rmse (km/h)`.
  std::string name_with_unit() const;
  std::string label_with_unit() const;
  /// Such as `lower is better`.
  std::string direction() const;
};

std::span<const Metric> known_metrics();

/// Throws an InputError that lists the known ones.
const Metric& find_metric(std::string_view name);

/// For showing any figure: one that is not known has its name for a label.
Metric metric_or_plain(const std::string& name);

/// All that follow from the sums of one step, or of a run.
std::vector<Figure> figures_from(const ScoreSums& sums, Metric::Scope scope);

}  // namespace roadsense
