// The one hand-written kernel: a strip of rows times a transposed matrix, summed in registers.
// On blocks of a few hundred rows, libraries spend much of their time packing operands and solving
// small triangles; docs/results.md has the comparison.
#include <algorithm>
#include <array>
#include <cmath>
#include <memory>

#include "core/algebra/dense.hpp"
#include "core/algebra/lanes.hpp"

namespace roadsense {
namespace {

constexpr Index kPanelRows = 8;
constexpr std::size_t kLineBytes = kPanelRows * sizeof(double);
constexpr Index kStripRows = 3 * kPanelRows;

Index rounded_up(Index count, Index unit) { return (count + unit - 1) / unit * unit; }

/// A matrix in panels of kPanelRows rows, so that a tile reads one cache line after another. Read
/// where it lies, a large matrix misses the cache at every column. Rows are padded to whole strips,
/// and columns to whole panels.
class Panels {
 public:
  Panels(Index rows, Index columns)
      : rows_(rounded_up(rows, kStripRows)), columns_(rounded_up(columns, kPanelRows)) {
    if (rows_ * columns_ <= std::ssize(small_)) return;
    large_.resize(rows_ * columns_ + kPanelRows);
    void* start = large_.data();
    std::size_t spare = kLineBytes;
    numbers_ = static_cast<double*>(std::align(kLineBytes, 0, start, spare));
  }
  Panels(const Panels&) = delete;

  double* at(Index row, Index column) {
    return numbers_ + (row / kPanelRows * columns_ + column) * kPanelRows + row % kPanelRows;
  }

  /// Calls `work(line, its part of the column)` for each panel and column of `matrix`.
  template <typename Rows, typename Work>
  void pair_with(Rows&& matrix, Work work, bool lower_only = false) {
    using Line = Eigen::Matrix<double, kPanelRows, 1>;
    for (Index row = 0; row < matrix.rows(); row += kPanelRows) {
      const Index height = std::min(kPanelRows, matrix.rows() - row);
      const Index width = lower_only ? row + height : matrix.cols();
      double* line = at(row, 0);
      for (Index j = 0; j < width; ++j, line += kPanelRows) {
        auto* part = matrix.data() + j * matrix.outerStride() + row;
        if (height == kPanelRows) {
          work(Line::Map(line), Line::Map(part));
        } else {
          using One = Eigen::Matrix<double, 1, 1>;
          for (Index i = 0; i < height; ++i) work(One::Map(line + i), One::Map(part + i));
        }
      }
    }
  }

  void load(const MatrixView& matrix, bool lower_only = false) {
    std::fill(at(matrix.rows() / kPanelRows * kPanelRows, 0), at(rows_, 0), 0.0);
    pair_with(
        matrix, [](auto line, auto part) { line = part; }, lower_only);
  }

  void store(Eigen::Ref<Matrix> matrix, bool lower_only = false) {
    pair_with(
        matrix, [](auto line, auto part) { part = line; }, lower_only);
  }

 private:
  Index rows_;
  Index columns_;
  /// Holds a district's matrices. The stack stays in the cache, and memory from the heap does not.
  alignas(kLineBytes) std::array<double, 5184> small_;
  Vector large_;
  double* numbers_ = small_.data();
};

/// The strip of `left` from row `first`, and the rows of `right`.
struct Operands {
  Panels& out;
  Panels& left;
  Index first;
  Panels& right;
};

/// Three vectors of rows by `Columns`, less the first `Skipped` vectors. Every number is summed in
/// the order of its terms, so the width of the vectors changes no bit of it.
template <int Width, int Columns, int Skipped = 0>
class Tile {
 public:
  Tile(const Operands& x, Index row, Index column) : right_(x.right.at(column, 0)) {
#pragma GCC unroll 3
    for (Index v = 0; v < 3; ++v) {
      out_[v] = reinterpret_cast<Lane*>(x.out.at(row + v * Width, column));
      left_[v] = reinterpret_cast<const Lane*>(x.left.at(x.first + row + v * Width, 0));
    }
  }

  /// out = -left right^T.
  void multiply(Index depth) {
    each([&](int v, int j) { cells_[v][j] = Lane{}; });
    subtract_products(depth);
    each([&](int v, int j) { out_[v][j * kStep] = cells_[v][j]; });
  }

  /// `out` is `left`, and becomes left right^-T. The `depth` columns before the tile are done.
  void solve(Index depth) {
    each([&](int v, int j) { cells_[v][j] = out_[v][j * kStep]; });
    subtract_products(depth);
    each([&](int v, int j) {
#pragma GCC unroll 8
      for (int k = 0; k < j; ++k) cells_[v][j] -= cells_[v][k] * right_[k * kPanelRows + j];
      out_[v][j * kStep] = cells_[v][j] *= 1 / right_[j * (kPanelRows + 1)];
    });
  }

  /// As `solve`, where all three are one matrix and the tile's first vectors lie on its diagonal.
  void factorise(Index depth) {
    each([&](int v, int j) { cells_[v][j] = out_[v][j * kStep]; });
    subtract_products(depth);
    double pivot = 0;
    each([&](int v, int j) {
#pragma GCC unroll 8
      for (int k = 0; k < j; ++k) cells_[v][j] -= cells_[v][k] * cells_[Skipped][k][j];
      if (v == Skipped) pivot = std::sqrt(cells_[v][j][j]);
      out_[v][j * kStep] = cells_[v][j] *= 1 / pivot;
      if (v == Skipped) out_[v][j * kStep][j] = pivot;
    });
  }

 private:
  using Lane = typename Lanes<double, Width>::Type;
  static constexpr Index kStep = kPanelRows / Width;

  template <typename Work>
  static void each(const Work& work) {
#pragma GCC unroll 24
    for (int i = 0; i < 3 * Columns; ++i) {
      if (i % 3 >= Skipped) work(i % 3, i / 3);
    }
  }

  void subtract_products(Index depth) {
    for (Index k = 0; k < depth; ++k, right_ += kPanelRows)
      each([&](int v, int j) { cells_[v][j] -= left_[v][k * kStep] * right_[j]; });
  }

  Lane* out_[3];
  const Lane* left_[3];
  const double* right_;
  Lane cells_[3][Columns];
};

/// Calls `work(tile, its first column)` over one strip and so many columns.
template <typename Work>
void for_each_tile(const Operands& x, Index columns, const Work& work) {
  with_widest_vectors([&]<int Width>(VectorWidth<Width>) {
    for (Index row = 0; row < kStripRows; row += Index{3} * Width) {
      Index column = 0;
      for (; column + Width <= columns; column += Width)
        work(Tile<Width, Width>(x, row, column), column);
      for (; column < columns; ++column) work(Tile<Width, 1>(x, row, column), column);
    }
  });
}

void whiten_by(Panels& factor, Eigen::Ref<Matrix> rows) {
  Panels strip(kStripRows, rows.cols());
  for (Index row = 0; row < rows.rows(); row += kStripRows) {
    auto part = rows.middleRows(row, std::min(kStripRows, rows.rows() - row));
    strip.load(part);
    for_each_tile({strip, strip, 0, factor}, rows.cols(),
                  [](auto tile, Index column) { tile.solve(column); });
    strip.store(part);
  }
}

/// Leaves numbers of no meaning above the diagonal, and in the padding.
void factorise_panels(Panels& matrix, Index size) {
  with_widest_vectors([&]<int Width>(VectorWidth<Width>) {
    const Operands x{matrix, matrix, 0, matrix};
    for (Index row = 0; row < size; row += Index{3} * Width) {
      Index column = 0;
      for (; column < row; column += Width) Tile<Width, Width>(x, row, column).solve(column);
      Tile<Width, Width, 0>(x, row, column).factorise(column);
      if ((column += Width) < size) Tile<Width, Width, 1>(x, row, column).factorise(column);
      if ((column += Width) < size) Tile<Width, Width, 2>(x, row, column).factorise(column);
    }
  });
}

}  // namespace

bool try_cholesky(Matrix& matrix, Matrix* rows) {
  const Index size = matrix.rows();
  Panels factor(size, size);
  factor.load(matrix, /*lower_only=*/true);
  factorise_panels(factor, size);
  for (Index i = 0; i < size; ++i) {
    if (!(*factor.at(i, i) > 0)) return false;
  }
  factor.store(matrix, /*lower_only=*/true);
  matrix.triangularView<Eigen::StrictlyUpper>().setZero();
  if (rows != nullptr) whiten_by(factor, *rows);
  return true;
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): a copy of the reference is written through
void whiten_rows(const MatrixView& lower, Eigen::Ref<Matrix> rows) {
  if (rows.size() == 0) return;
  Panels factor(lower.rows(), lower.cols());
  factor.load(lower, /*lower_only=*/true);
  whiten_by(factor, rows);
}

void rank_update(Eigen::Ref<Matrix> sum, const MatrixView& rows, double weight) {
  if (rows.size() == 0) return;
  Panels panels(rows.rows(), rows.cols());
  panels.load(rows);
  Panels products(kStripRows, rows.rows());
  for (Index row = 0; row < rows.rows(); row += kStripRows) {
    const Index height = std::min(kStripRows, rows.rows() - row);
    for_each_tile({products, panels, row, panels}, row + height,
                  [&](auto tile, Index /*column*/) { tile.multiply(rows.cols()); });
    for (Index j = 1; j < height; ++j) {
      for (Index i = 0; i < j; ++i) *products.at(i, row + j) = 0;
    }
    products.pair_with(sum.middleRows(row, height).leftCols(row + height),
                       [&](auto line, auto part) { part -= weight * line; });
  }
}

}  // namespace roadsense
