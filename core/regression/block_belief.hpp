#pragma once

#include <memory>

#include "core/regression/batch_belief.hpp"
#include "core/regression/block.hpp"

namespace roadsense::fusion {

/// The exact GP on one block, corrected by what the other blocks say of the support set
/// (`d2fas-plus`).
///
/// Given the block alone, the support set has mean b and precision J = I + S, and covariance c
/// with a segment. The others move its mean to u and its covariance to P, so
///   mean = v^T e + c^T J (u - b),  cov = k - v^T v' - c^T (J - J P J) c'.
/// The belief holds until the block next changes.
class BlockBelief final : public Belief {
 public:
  /// For a block that is not summarised: the exact GP on it.
  explicit BlockBelief(const Block& block) : block_(block) {}
  /// `global` includes `own`, the block's present summary.
  BlockBelief(const Block& block, const Summary& own, std::shared_ptr<const SupportBelief> global);

  std::vector<Estimate> estimates(Segments segments) const override;
  std::vector<double> covariance(Segments rows, Segments columns) const override;
  std::vector<double> coupling(Segments rows, Segments columns) const override;

 private:
  const Block& block_;
  std::shared_ptr<const SupportBelief> global_;
  /// J (u - b).
  Vector pull_;
  /// The lower triangular W with W + W^T = J - J P J, which halves the cost of a variance.
  Matrix half_gain_;
};

}  // namespace roadsense::fusion
