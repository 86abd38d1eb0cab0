#include "core/regression/exact_sum.hpp"

#include <cmath>

namespace roadsense {
namespace {

/// With room to spare, for the rounding in the terms themselves.
double shift_for(double bound) { return std::ldexp(1.5, std::ilogb(bound) + 4); }

}  // namespace

ExactSum::ExactSum(Eigen::Index size, double bound, std::size_t terms)
    : coarse_shift_(shift_for(bound)),
      fine_shift_(shift_for(coarse_shift_ * std::numeric_limits<double>::epsilon() * terms)),
      parts_(Eigen::ArrayX2d::Zero(size, 2)) {}

void ExactSum::add(std::span<const double> term) {
  const auto numbers = Eigen::ArrayXd::Map(term.data(), parts_.rows());
  const auto coarse = (numbers + coarse_shift_) - coarse_shift_;
  const std::lock_guard lock(mutex_);
  parts_.col(0) += coarse;
  parts_.col(1) += ((numbers - coarse) + fine_shift_) - fine_shift_;
}

std::vector<double> ExactSum::total(const Ranks& ranks) {
  ranks.sum({parts_.data(), static_cast<std::size_t>(parts_.size())});
  const Eigen::ArrayXd sum = parts_.col(0) + parts_.col(1);
  return {sum.begin(), sum.end()};
}

}  // namespace roadsense
