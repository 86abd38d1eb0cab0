// The one hand-written kernel: a strip of rows times a transposed matrix, summed in registers.
// On blocks of a few hundred rows, libraries spend much of their time packing operands and solving
// small triangles; docs/results.md has the comparison.
#include <algorithm>
#include <array>
#include <vector>

#include "core/regression/linear.hpp"

#ifdef __AVX2__
#define _Bool bool  // The header is written for C.
#include <sys/platform/x86.h>
#endif

namespace roadsense::fusion {
namespace {

using ConstRef = Eigen::Ref<const Matrix>;

constexpr Index kPanelRows = 8;

/// A matrix in panels of kPanelRows rows, so that a tile reads one cache line after another. Read
/// where it lies, a large matrix misses the cache at every column. Rows are padded to whole strips.
class Panels {
 public:
  Panels(Index rows, Index columns)
      : columns_(columns),
        lines_((rows + kStripRows - 1) / kStripRows * (kStripRows / kPanelRows) * columns) {}

  double* at(Index row, Index column) {
    return &lines_[row / kPanelRows * columns_ + column].numbers[row % kPanelRows];
  }

  /// Calls `work(panel, its rows of matrix)`.
  template <typename Rows, typename Work>
  void pair_with(Rows&& matrix, Work work, bool lower_only = false) {
    for (Index row = 0; row < matrix.rows(); row += kPanelRows) {
      const Index height = std::min(kPanelRows, matrix.rows() - row);
      const Index width = lower_only ? row + height : matrix.cols();
      auto panel =
          Eigen::Matrix<double, kPanelRows, Eigen::Dynamic>::Map(at(row, 0), kPanelRows, width);
      if (height == kPanelRows) {
        work(panel, matrix.template middleRows<kPanelRows>(row).leftCols(width));
      } else {
        work(panel.topRows(height), matrix.bottomRows(height).leftCols(width));
      }
    }
  }

  void load(const ConstRef& matrix, bool lower_only = false) {
    pair_with(
        matrix, [](auto panel, auto rows) { panel = rows; }, lower_only);
  }

 private:
  struct alignas(64) Line {
    std::array<double, kPanelRows> numbers;
  };
  Index columns_;
  std::vector<Line> lines_;
};

/// out = -left right^T, for the strip of `left` from row `first` and the first `columns` rows of
/// `right`. With `Solve`, `out` is `left` and becomes left right^-T.
struct Operands {
  Panels& out;
  Panels& left;
  Index first;
  Panels& right;
  Index columns;
  Index depth;
};

/// Three vectors of rows by `Columns`. Every number is summed in the order of its terms, so the
/// width of the vectors changes no bit of it.
template <int Lanes, int Columns, bool Solve>
[[gnu::always_inline]] inline void tile(const Operands& x, Index row, Index column) {
  // g++ drops this attribute from an alias in a template.
  typedef double Lane __attribute__((vector_size(8 * Lanes)));
  constexpr Index kStep = kPanelRows / Lanes;
  Lane* out[3];
  const Lane* left[3];
#pragma GCC unroll 3
  for (Index v = 0; v < 3; ++v) {
    out[v] = reinterpret_cast<Lane*>(x.out.at(row + v * Lanes, column));
    left[v] = reinterpret_cast<const Lane*>(x.left.at(x.first + row + v * Lanes, 0));
  }
  const double* right = x.right.at(column, 0);
  Lane cells[3 * Columns];
#pragma GCC unroll 24
  for (int i = 0; i < 3 * Columns; ++i) cells[i] = Solve ? out[i % 3][i / 3 * kStep] : Lane{};
  const Index depth = Solve ? column : x.depth;
  for (Index k = 0; k < depth; ++k, right += kPanelRows) {
#pragma GCC unroll 24
    for (int i = 0; i < 3 * Columns; ++i) cells[i] -= left[i % 3][k * kStep] * right[i / 3];
  }
#pragma GCC unroll 24
  for (int i = 0; i < 3 * Columns; ++i) {
    if constexpr (Solve) {
#pragma GCC unroll 8
      for (int k = 0; k < i / 3; ++k)
        cells[i] -= cells[3 * k + i % 3] * right[k * kPanelRows + i / 3];
      cells[i] *= 1 / right[i / 3 * (kPanelRows + 1)];
    }
    out[i % 3][i / 3 * kStep] = cells[i];
  }
}

template <int Lanes, bool Solve>
[[gnu::always_inline]] inline void tiles(const Operands& x) {
  for (Index row = 0; row < kStripRows; row += Index{3} * Lanes) {
    Index column = 0;
    for (; column + Lanes <= x.columns; column += Lanes) tile<Lanes, Lanes, Solve>(x, row, column);
    for (; column < x.columns; ++column) tile<Lanes, 1, Solve>(x, row, column);
  }
}

#ifdef __AVX2__
template <bool Solve>
[[gnu::target("avx512f")]] void tiles_with_avx512(Operands x) {
  tiles<8, Solve>(x);
}
#endif

template <bool Solve>
void sweep(Operands x) {
#ifdef __AVX2__
  static const bool wide = CPU_FEATURE_ACTIVE(AVX512F);
  wide ? tiles_with_avx512<Solve>(x) : tiles<4, Solve>(x);
#else
  tiles<2, Solve>(x);
#endif
}

}  // namespace

void whiten_rows(const ConstRef& lower, Eigen::Ref<Matrix> rows) {
  if (rows.size() == 0) return;
  Panels factor(lower.rows(), lower.cols());
  factor.load(lower, /*lower_only=*/true);
  Panels strip(kStripRows, rows.cols());
  for (Index row = 0; row < rows.rows(); row += kStripRows) {
    auto part = rows.middleRows(row, std::min(kStripRows, rows.rows() - row));
    strip.load(part);
    sweep<true>({strip, strip, 0, factor, rows.cols(), 0});
    strip.pair_with(part, [](auto panel, auto result) { result = panel; });
  }
}

void rank_update(Eigen::Ref<Matrix> sum, const ConstRef& rows, double weight) {
  if (rows.size() == 0) return;
  Panels panels(rows.rows(), rows.cols());
  panels.load(rows);
  Panels product(kStripRows, rows.rows());
  for (Index row = 0; row < rows.rows(); row += kStripRows) {
    const Index height = std::min(kStripRows, rows.rows() - row);
    sweep<false>({product, panels, row, panels, row + height, rows.cols()});
    for (Index j = 1; j < height; ++j) {
      for (Index i = 0; i < j; ++i) *product.at(i, row + j) = 0;
    }
    product.pair_with(sum.middleRows(row, height).leftCols(row + height),
                      [&](auto panel, auto result) { result -= weight * panel; });
  }
}

}  // namespace roadsense::fusion
