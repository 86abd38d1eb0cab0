#include <Eigen/Core>

#include "tests/bench/targets.hpp"

namespace roadsense::bench {

double multiply_rate() {
  static const double rate = [] {
    constexpr int kSize = 1024;
    const Eigen::MatrixXd factor = Eigen::MatrixXd::Random(kSize, kSize);
    Eigen::MatrixXd product(kSize, kSize);
    const double seconds = least_cpu_seconds(10, [&] { product.noalias() = factor * factor; });
    benchmark::DoNotOptimize(product.data());
    return 2e-9 * kSize * kSize * kSize / seconds;
  }();
  return rate;
}

}  // namespace roadsense::bench
