#pragma once

#include "core/model/residual.hpp"
#include "core/regression/conditioning.hpp"
#include "core/regression/summary.hpp"

namespace roadsense::fusion {

struct BlockOptions {
  Retention retention;
  /// False for a plain exact GP, which needs no support set.
  bool summarised = true;
  /// Keep every segment's projection up to date, which pays on a small network.
  bool tracked = false;
};

/// One agent's readings D, kept in a form that never needs a refit.
///
/// C = K_DD + noise does not change as time passes, so its factor L gains and loses a row at a
/// time. Beside L stand e = L^-1 r, G = L^-1 H and, if tracked,
/// V = L^-1 k(D, all segments now). A lapse multiplies G and V by the persistence. With A = G^T G
/// and b = G^T e, the summary is S = (I - A)^-1 - I and z = (I - A)^-1 b.
class Block {
 public:
  /// What the block alone says about some segments, a column or an entry each.
  struct Projection {
    /// v^T e, the exact GP's mean.
    Vector mean;
    /// v^T v, by which the variance has fallen.
    Vector explained;
    /// c = phi - G^T v, the covariance with the support set that is left.
    Matrix remainder;
  };

  Block(const Prior& prior, const BlockOptions& options, double time_s);

  void advance_to(double time_s);
  /// The reading may be older than those already held.
  void add(const Residual& reading);
  Summary summarise();

  const Prior& prior() const { return *prior_; }
  std::span<const Residual> readings() const { return window_.readings(); }
  /// b: the support set's mean, given this block alone.
  Vector support_mean() const;
  /// v = L^-1 k(D, s now), a column a segment.
  Matrix whiten(Segments segments) const;
  Projection project(Segments segments) const;

 private:
  void append(const Residual& reading);
  void account_for(const Vector& column, double sign);
  auto whitened_features() const { return fit_.whitened().topRows(features_); }

  const Prior* prior_;
  ResidualWindow window_;
  double time_s_;
  Index features_;
  Index tracked_;
  /// A window narrower than the support set gives S a low rank, and then A is never formed.
  bool low_rank_;

  /// Its targets are the features, and then the tracked segments.
  Conditioning<> fit_;
  Matrix gram_;
  /// (I - A)^-1, for as long as rank-one updates may keep it; else empty.
  Matrix inverse_;
  int updates_since_refresh_ = 0;
  /// G^T V, V^T e and the column sums of V squared.
  Matrix cross_;
  Vector mean_;
  Vector explained_;
};

}  // namespace roadsense::fusion
