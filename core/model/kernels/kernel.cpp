#include <Eigen/Core>
#include <bitset>
#include <vector>

#include "core/base/parallel.hpp"
#include "core/model/kernels/correlation.hpp"
#include "core/road/segment_numbers.hpp"

namespace roadsense {
namespace {

/// Up to this size, 8 MB, looking an entry up beats working it out.
constexpr std::size_t kLargestTable = 1024;
constexpr std::size_t kFilterBits = 4096;

/// Calls `visit(entry)` wherever a row and a column are the same segment.
template <typename Visit>
void for_each_same(std::span<const SegmentIndex> rows, std::span<const SegmentIndex> columns,
                   Visit visit) {
  // Few columns are also rows, and this filter spares the others the search.
  std::bitset<kFilterBits> maybe_row;
  for (const SegmentIndex row : rows) maybe_row.set(row % kFilterBits);
  for (std::size_t j = 0; j < columns.size(); ++j) {
    if (!maybe_row[columns[j] % kFilterBits]) continue;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (rows[i] == columns[j]) visit(i + j * rows.size());
    }
  }
}

class ScaledKernel final : public Kernel {
 public:
  ScaledKernel(std::shared_ptr<const Correlation> correlation, double signal_sd, double local_sd)
      : correlation_(std::move(correlation)),
        signal_(signal_sd * signal_sd),
        local_(local_sd * local_sd) {}

  std::size_t size() const override { return correlation_->size(); }
  double variance(SegmentIndex) const override { return signal_ + local_; }

  void fill(std::span<const SegmentIndex> rows, std::span<const SegmentIndex> columns,
            std::span<double> out) const override {
    correlation_->fill_covariance(rows, columns, {signal_, local_}, out);
  }

 private:
  std::shared_ptr<const Correlation> correlation_;
  double signal_;
  double local_;
};

class TabledKernel final : public Kernel {
 public:
  explicit TabledKernel(const Kernel& kernel)
      : size_(kernel.size()), table_(size_ * size_), variances_(size_) {
    const std::vector<SegmentIndex> all = all_segments(size_);
    parallel_runs(size_, 64, [&](std::size_t first, std::size_t count) {
      kernel.fill(all, {&all[first], count}, {&table_[first * size_], count * size_});
    });
    for (std::size_t s = 0; s < size_; ++s) variances_[s] = table_[s * size_ + s];
  }

  std::size_t size() const override { return size_; }
  double variance(SegmentIndex s) const override { return variances_[s]; }

  void fill(std::span<const SegmentIndex> rows, std::span<const SegmentIndex> columns,
            std::span<double> out) const override {
    double* entry = out.data();
    for (const SegmentIndex column : columns) {
      const double* values = &table_[column * size_];
      for (const SegmentIndex row : rows) *entry++ = values[row];
    }
  }

 private:
  std::size_t size_;
  std::vector<double> table_;
  /// The diagonal again, where reading it misses no cache.
  std::vector<double> variances_;
};

}  // namespace

void Correlation::fill_covariance(std::span<const SegmentIndex> rows,
                                  std::span<const SegmentIndex> columns, Variances variances,
                                  std::span<double> out) const {
  fill(rows, columns, out);
  Eigen::VectorXd::Map(out.data(), std::ssize(rows) * std::ssize(columns)) *= variances.signal;
  for_each_same(rows, columns,
                [&](std::size_t entry) { out[entry] = variances.signal + variances.local; });
}

void Correlation::add_local(std::span<const SegmentIndex> rows,
                            std::span<const SegmentIndex> columns, double variance,
                            std::span<double> out) const {
  for_each_same(rows, columns, [&](std::size_t entry) { out[entry] += variance; });
}

std::shared_ptr<const Kernel> make_kernel(std::shared_ptr<const Correlation> correlation,
                                          double signal_sd_kmh, double local_sd_kmh,
                                          Tabled tabled) {
  auto kernel = std::make_shared<ScaledKernel>(std::move(correlation), signal_sd_kmh, local_sd_kmh);
  if (tabled == Tabled::never || kernel->size() > kLargestTable) return kernel;
  return std::make_shared<TabledKernel>(*kernel);
}

}  // namespace roadsense
