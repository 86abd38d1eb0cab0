#include "sim/render/chart/chart_scale.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace roadsense {
namespace {

/// The least of 1, 2 and 5 times a power of ten that is `step` or more.
double round_step(double step) {
  const double decade = std::pow(10, std::floor(std::log10(step)));
  for (const double factor : {1, 2, 5}) {
    if (factor * decade >= step) return factor * decade;
  }
  return 10 * decade;
}

std::vector<double> multiples(double step, double low, double high) {
  std::vector<double> values;
  const double first = std::ceil(low / step);
  for (int i = 0; (first + i) * step <= high; ++i) values.push_back((first + i) * step);
  return values;
}

/// Those whose logarithms lie from `low` to `high`.
std::vector<double> ones_twos_and_fives(double low, double high) {
  std::vector<double> values;
  for (const double power : multiples(1, std::floor(low), high)) {
    for (const double factor : {1, 2, 5}) {
      const double log = power + std::log10(factor);
      if (log >= low && log <= high) values.push_back(factor * std::pow(10, power));
    }
  }
  return values;
}

}  // namespace

ChartScale::ChartScale(const Axis& axis, std::vector<double> values, int ticks)
    : logarithmic_(axis.logarithmic) {
  for (double& value : values) value = stretched(value);
  std::erase_if(values, [](double value) { return !std::isfinite(value); });
  if (!values.empty()) {
    low_ = *std::min_element(values.begin(), values.end());
    high_ = *std::max_element(values.begin(), values.end());
  }
  const double size = std::max(std::abs(low_), std::abs(high_));
  const bool flat = high_ - low_ <= 1e-9 * size;
  const double margin = flat ? (size > 0 ? 0.1 * size : 1) : 0.04 * (high_ - low_);
  low_ -= margin;
  high_ += margin;

  std::vector<double> marks = axis.ticks;
  if (marks.empty() && logarithmic_ && high_ - low_ < 3) {
    marks = ones_twos_and_fives(low_, high_);
  } else if (marks.empty()) {
    const double step = round_step((high_ - low_) / (ticks + 1));
    marks = multiples(logarithmic_ ? std::max(step, 1.0) : step, low_, high_);
    if (logarithmic_) {
      for (double& mark : marks) mark = std::pow(10, mark);
    }
  }
  for (const double mark : marks) ticks_.push_back({mark, fmt::format("{:.12g}", mark + 0.0)});
}

double ChartScale::stretched(double value) const {
  return logarithmic_ ? std::log10(value) : value;
}

double ChartScale::share(double value) const { return (stretched(value) - low_) / (high_ - low_); }

}  // namespace roadsense
