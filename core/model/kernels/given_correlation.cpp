#include "core/model/kernels/correlation.hpp"

#include <cmath>
#include <mutex>
#include <stdexcept>
#include <utility>

namespace roadsense {
namespace {

// The slope is a difference over this much of the logarithm of the length scale.
constexpr double kNudge = 1e-5;

class GivenCorrelation final : public Correlation {
 public:
  GivenCorrelation(const Network& network, Registry::KernelEntry kernel, double length_scale_m)
      : network_(network),
        kernel_(std::move(kernel)),
        length_scale_m_(length_scale_m),
        of_(kernel_.make(network, length_scale_m)) {}

  std::size_t size() const override { return network_.size(); }

  void fill(std::span<const SegmentIndex> rows, std::span<const SegmentIndex> columns,
            std::span<double> out) const override {
    auto entry = out.begin();
    for (const SegmentIndex column : columns) {
      for (const SegmentIndex row : rows) *entry++ = checked(row, column);
    }
  }

  void fill_with_slope(std::span<const SegmentIndex> segments, std::span<double> values,
                       std::span<double> slopes) const override {
    std::call_once(is_nudged_,
                   [&] { nudged_ = kernel_.make(network_, length_scale_m_ * std::exp(kNudge)); });
    fill(segments, segments, values);
    for (std::size_t i = 0; i < segments.size() * segments.size(); ++i) {
      const double nudged = nudged_(segments[i % segments.size()], segments[i / segments.size()]);
      slopes[i] = (nudged - values[i]) / kNudge;
    }
  }

 private:
  double checked(SegmentIndex a, SegmentIndex b) const {
    constexpr double kRounding = 1e-9;
    const double value = of_(a, b);
    if (std::abs(value) <= 1 + kRounding && (a != b || value >= 1 - kRounding)) return value;
    throw std::logic_error("the kernel '" + kernel_.name + "' gives " + std::to_string(value) +
                           " for '" + network_.segment(a).id + "' and '" + network_.segment(b).id +
                           "': a correlation is within -1 and 1, and 1 for a segment with itself");
  }

  const Network& network_;
  Registry::KernelEntry kernel_;
  double length_scale_m_;
  Registry::KernelEntry::Correlation of_;
  mutable std::once_flag is_nudged_;
  mutable Registry::KernelEntry::Correlation nudged_;
};

}  // namespace

CorrelationFamily given_correlation(const Network& network, const Registry::KernelEntry& kernel) {
  return [&network, kernel](double length_scale_m) {
    return std::make_shared<GivenCorrelation>(network, kernel, length_scale_m);
  };
}

}  // namespace roadsense
