#include "sim/render/map/layer.hpp"

#include <algorithm>
#include <cmath>

namespace roadsense {

double top_for_most(std::span<const double> values) {
  std::vector<double> sizes;
  for (const double value : values) {
    if (std::isfinite(value) && value != 0) sizes.push_back(std::abs(value));
  }
  if (sizes.empty()) return 1;
  const auto most = sizes.begin() + static_cast<std::ptrdiff_t>(sizes.size() * 0.97);
  std::nth_element(sizes.begin(), most, sizes.end());
  return round_top(*most);
}

Colour Layer::colour_of(double value, const Theme& on) const {
  if (std::isnan(value)) return palette == Palette::neglect ? on.alarm : on.no_value;
  return colour_at(palette, (value - low) / (high - low), on);
}

Layer congestion_layer(std::string title, std::span<const double> speeds_kmh,
                       std::span<const double> free_flow_kmh) {
  std::vector<double> percent(speeds_kmh.size());
  for (std::size_t s = 0; s < percent.size(); ++s) {
    percent[s] = 100 * speeds_kmh[s] / free_flow_kmh[s];
  }
  return {std::move(title),  "Speed (% of free flow)", Palette::congestion, 0, 100,
          std::move(percent)};
}

Layer error_layer(std::string title, std::span<const double> mean_kmh,
                  std::span<const double> truth_kmh, std::optional<double> limit_kmh) {
  std::vector<double> errors(mean_kmh.size());
  for (std::size_t s = 0; s < errors.size(); ++s) errors[s] = mean_kmh[s] - truth_kmh[s];
  const double limit = limit_kmh ? *limit_kmh : top_for_most(errors);
  return {std::move(title), "Predicted minus true speed (km/h)", Palette::difference, -limit, limit,
          std::move(errors)};
}

Layer amount_layer(std::string title, std::string legend, std::vector<double> values,
                   std::optional<double> high) {
  const double top = high ? *high : top_for_most(values);
  return {std::move(title), std::move(legend), Palette::amount, 0, top, std::move(values)};
}

Layer age_layer(std::string title, std::string legend, std::span<const double> times_s,
                double now_s, double top_min) {
  std::vector<double> minutes(times_s.begin(), times_s.end());
  for (double& time : minutes) time = std::isinf(time) ? std::nan("") : (now_s - time) / 60;
  return {std::move(title), std::move(legend), Palette::freshness, 0, top_min, std::move(minutes),
          "never"};
}

Layer blind_spot_layer(std::span<const double> mean_age_s, double top_min) {
  std::vector<double> minutes(mean_age_s.begin(), mean_age_s.end());
  for (double& age : minutes) age /= 60;
  return {"Blind spots",
          "Mean age of the last reading (min)",
          Palette::neglect,
          0,
          round_top(top_min),
          std::move(minutes),
          "never"};
}

Layer volume_layer(std::vector<double> volume_vph, std::size_t segments, double top_vph) {
  volume_vph.resize(segments, NAN);
  return amount_layer("Traffic volume", "Vehicles an hour, each way", std::move(volume_vph),
                      top_vph);
}

double round_top(double value) {
  if (!std::isfinite(value) || value <= 0) return 1;
  const double decade = std::pow(10, std::floor(std::log10(value)));
  for (const double top : {1.0, 1.2, 1.6, 2.0, 2.4, 3.0, 4.0, 6.0, 8.0}) {
    if (top * decade >= value) return top * decade;
  }
  return 10 * decade;
}

}  // namespace roadsense
