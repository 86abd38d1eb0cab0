#include "core/regression/block_belief.hpp"

namespace roadsense::fusion {

BlockBelief::BlockBelief(const Block& block, const Summary& own,
                         std::shared_ptr<const SupportBelief> global)
    : block_(block), global_(std::move(global)) {
  Matrix precision = unpack(own.precision, std::ssize(own.information));
  precision.diagonal().array() += 1;
  pull_ = precision * (global_->support_mean() - block.support_mean());
  half_gain_ = precision - gram(lower_times(global_->root(), precision));
  half_gain_.diagonal() /= 2;
  half_gain_.triangularView<Eigen::StrictlyUpper>().setZero();
}

std::vector<Estimate> BlockBelief::estimates(Segments segments) const {
  Block::Projection own = block_.project(segments);
  if (global_) {
    own.mean.noalias() += own.remainder.transpose() * pull_;
    own.explained += 2 * quadratic_forms(half_gain_, own.remainder);
  }
  return to_estimates(block_.prior(), segments, own.mean, own.explained);
}

std::vector<double> BlockBelief::covariance(Segments rows, Segments columns) const {
  Matrix covariance = kernel_block(block_.prior(), rows, columns);
  covariance.noalias() -= block_.whiten(rows).transpose() * block_.whiten(columns);
  if (global_) {
    const Matrix gain = half_gain_ + half_gain_.transpose();
    covariance.noalias() -=
        block_.project(rows).remainder.transpose() * (gain * block_.project(columns).remainder);
  }
  return to_list(covariance);
}

std::vector<double> BlockBelief::coupling(Segments rows, Segments columns) const {
  return global_ ? global_->coupling(rows, columns) : covariance(rows, columns);
}

}  // namespace roadsense::fusion
