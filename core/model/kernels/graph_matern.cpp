#include <Eigen/SparseCholesky>
#include <algorithm>
#include <cmath>
#include <deque>
#include <mutex>
#include <unordered_map>

#include "core/model/kernels/correlation.hpp"
#include "core/model/kernels/embedding.hpp"

namespace roadsense {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;
using Sparse = Eigen::SparseMatrix<double>;
using Factor = Eigen::SimplicialLDLT<Sparse>;

/// How many numbers the remembered columns may hold: 256 MB.
constexpr std::size_t kRememberedEntries = std::size_t{1} << 25;

/// A link conducts the better the shorter it is, as a wire does. A typical one has weight 1.
Sparse laplacian_of(const Network& network, double spacing_m) {
  std::vector<Eigen::Triplet<double>> entries;
  for (const Link& link : network.links()) {
    const auto back = network.successors(link.to);
    const bool two_way = std::find(back.begin(), back.end(), link.from) != back.end();
    const double weight = (two_way ? 0.5 : 1) / std::max(link.length_m / spacing_m, 0.1);
    entries.emplace_back(link.from, link.from, weight);
    entries.emplace_back(link.to, link.to, weight);
    entries.emplace_back(link.from, link.to, -weight);
    entries.emplace_back(link.to, link.from, -weight);
  }
  Sparse laplacian(network.size(), network.size());
  laplacian.setFromTriplets(entries.begin(), entries.end());
  return laplacian;
}

/// The diagonal of the factored matrix's inverse Z, by Takahashi's recurrence
/// Z = D^-1 L^-1 + (I - L^T) Z, which needs Z only where L is not zero.
VectorXd inverse_diagonal(const Factor& factor) {
  const Sparse& lower = factor.matrixL().nestedExpression();
  const int* starts = lower.outerIndexPtr();
  const int* rows = lower.innerIndexPtr();
  const double* l = lower.valuePtr();
  std::vector<double> z(lower.nonZeros());
  VectorXd diagonal = factor.vectorD().cwiseInverse();
  for (Index j = lower.cols() - 1; j >= 0; --j) {
    for (int a = starts[j]; a < starts[j + 1]; ++a) {
      z[a] -= l[a] * diagonal[rows[a]];
      int shared = starts[rows[a]];
      for (int b = a + 1; b < starts[j + 1]; ++b) {
        while (rows[shared] != rows[b]) ++shared;
        z[a] -= l[b] * z[shared];
        z[b] -= l[a] * z[shared];
      }
      diagonal[j] -= l[a] * z[a];
    }
  }
  return factor.permutationPinv() * diagonal;
}

class GraphMatern final : public Correlation {
 public:
  GraphMatern(const Sparse& laplacian, double kappa) : shift_(2 / (kappa * kappa)) {
    Sparse identity(laplacian.rows(), laplacian.cols());
    identity.setIdentity();
    factor_.compute(laplacian + shift_ * identity);
    gains_ = inverse_diagonal(factor_).cwiseSqrt().cwiseInverse();
  }

  std::size_t size() const override { return gains_.size(); }

  void fill(std::span<const SegmentIndex> rows, std::span<const SegmentIndex> columns,
            std::span<double> out) const override {
    Eigen::Map<MatrixXd> block(out.data(), rows.size(), columns.size());
    if (columns.size() <= rows.size()) {
      for (Index j = 0; j < block.cols(); ++j) block.col(j) = (*column(columns[j]))(rows);
    } else {
      for (Index i = 0; i < block.rows(); ++i) block.row(i) = (*column(rows[i]))(columns);
    }
  }

  /// With A = shift I + L, the derivative of A^-1 by log kappa is 2 shift A^-2. Normalising then
  /// takes half of each side's relative change away.
  void fill_with_slope(std::span<const SegmentIndex> segments, std::span<double> values,
                       std::span<double> slopes) const override {
    const Index count = segments.size();
    MatrixXd solved(size(), count);
    for (Index j = 0; j < count; ++j) solved.col(j) = column(segments[j])->cwiseQuotient(gains_);
    const MatrixXd raw = 2 * shift_ * solved.transpose() * solved;
    fill(segments, segments, values);
    for (Index j = 0; j < count; ++j) {
      for (Index i = 0; i < count; ++i) {
        slopes[i + j * count] = raw(i, j) - values[i + j * count] * (raw(i, i) + raw(j, j)) / 2;
      }
    }
  }

 private:
  using Column = std::shared_ptr<const VectorXd>;

  /// Agents ask for the segments of their windows again every step, so the latest are kept.
  Column column(SegmentIndex s) const {
    std::unique_lock lock(mutex_);
    if (const auto found = remembered_.find(s); found != remembered_.end()) return found->second;
    lock.unlock();
    const VectorXd solved = factor_.solve(VectorXd(gains_[s] * VectorXd::Unit(size(), s)));
    Column result = std::make_shared<VectorXd>(solved.cwiseProduct(gains_).cwiseMax(1e-20));
    lock.lock();
    if (remembered_.emplace(s, result).second) arrivals_.push_back(s);
    if (arrivals_.size() * size() > kRememberedEntries) {
      remembered_.erase(arrivals_.front());
      arrivals_.pop_front();
    }
    return result;
  }

  double shift_;
  Factor factor_;
  VectorXd gains_;
  mutable std::mutex mutex_;
  mutable std::unordered_map<SegmentIndex, Column> remembered_;
  mutable std::deque<SegmentIndex> arrivals_;
};

}  // namespace

CorrelationFamily graph_matern(const Network& network) {
  const double spacing_m = typical_spacing_m(network);
  const auto laplacian = std::make_shared<const Sparse>(laplacian_of(network, spacing_m));
  return [=](double length_scale_m) {
    // Beyond this the matrix is singular to rounding, and the correlation is 1 anyway.
    return std::make_shared<GraphMatern>(*laplacian, std::min(length_scale_m / spacing_m, 1e5));
  };
}

}  // namespace roadsense
