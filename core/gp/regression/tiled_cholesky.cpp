#include "core/gp/regression/tiled_cholesky.hpp"

#include <Eigen/Cholesky>
#include <stdexcept>

namespace roadsense {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::Ref;

constexpr Index kTile = 24;

/// Whole tiles, so that only the last one is ragged.
Index first_half(Index size) { return (size + kTile) / (2 * kTile) * kTile; }

void whiten_by(const Ref<const MatrixXd>& tiles, Ref<MatrixXd> rows) {
  if (tiles.rows() <= kTile) {
    rows = rows * tiles.transpose();
    return;
  }
  const Index first = first_half(tiles.rows());
  const Index second = tiles.rows() - first;
  whiten_by(tiles.topLeftCorner(first, first), rows.leftCols(first));
  rows.rightCols(second).noalias() -=
      rows.leftCols(first) * tiles.bottomLeftCorner(second, first).transpose();
  whiten_by(tiles.bottomRightCorner(second, second), rows.rightCols(second));
}

void factorise(Ref<MatrixXd> matrix) {
  if (matrix.rows() <= kTile) {
    const Eigen::LLT<MatrixXd> tile(matrix);
    if (tile.info() != Eigen::Success) {
      throw std::runtime_error("a covariance is not positive definite: raise the noise");
    }
    matrix.setIdentity();
    tile.matrixL().solveInPlace(matrix);
    return;
  }
  const Index first = first_half(matrix.rows());
  const Index second = matrix.rows() - first;
  factorise(matrix.topLeftCorner(first, first));
  whiten_by(matrix.topLeftCorner(first, first), matrix.bottomLeftCorner(second, first));
  add_gram(matrix.bottomRightCorner(second, second), matrix.bottomLeftCorner(second, first), -1);
  factorise(matrix.bottomRightCorner(second, second));
}

}  // namespace

TiledCholesky::TiledCholesky(MatrixXd matrix) : tiles_(std::move(matrix)) {
  if (tiles_.size() > 0) factorise(tiles_);
}

void TiledCholesky::whiten(Ref<MatrixXd> rows) const { whiten_by(tiles_, rows); }

void add_gram(Ref<MatrixXd> sum, const Ref<const MatrixXd>& rows, double factor) {
  if (rows.size() > 0) sum.selfadjointView<Eigen::Lower>().rankUpdate(rows, factor);
}

}  // namespace roadsense
