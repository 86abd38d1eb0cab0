#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sim/render/canvas/palette.hpp"

namespace roadsense {

/// One number a segment, and how to show it.
struct Layer {
  std::string title;
  /// What the legend measures, with its unit: "Standard deviation (km/h)".
  std::string legend;
  Palette palette = Palette::amount;
  /// The values at the palette's ends.
  double low = 0;
  double high = 1;
  /// By SegmentIndex; NaN where there is none.
  std::vector<double> values;
  /// What the legend calls segments without a value.
  std::string no_value = "no data";

  Colour colour_of(double value, const Theme& on = kDarkTheme) const;
};

/// Speeds as a percentage of free flow.
Layer congestion_layer(std::string title, std::span<const double> speeds_kmh,
                       std::span<const double> free_flow_kmh);

/// Prediction minus truth, within `limit_kmh` of zero; left out, a round limit that holds most.
Layer error_layer(std::string title, std::span<const double> mean_kmh,
                  std::span<const double> truth_kmh, std::optional<double> limit_kmh = {});

/// Anything from 0 up to `high`, such as visits; left out, a round top that holds most.
Layer amount_layer(std::string title, std::string legend, std::vector<double> values,
                   std::optional<double> high = {});

/// How long before `now_s` each of `times_s` was; minus infinity is never.
Layer age_layer(std::string title, std::string legend, std::span<const double> times_s,
                double now_s, double top_min);

/// The mean age of each road's last reading, up to `top_min`. Roads never measured stand out.
Layer blind_spot_layer(std::span<const double> mean_age_s, double top_min);

/// Vehicles an hour in each direction. With no volumes, no road has a value.
Layer volume_layer(std::vector<double> volume_vph, std::size_t segments, double top_vph);

/// A number not below `value` whose quarters are round too, for the top of a scale.
double round_top(double value);

/// A round top above most of the values' sizes: a few outliers should not flatten a scale.
double top_for_most(std::span<const double> values);

}  // namespace roadsense
