#pragma once

#include <span>
#include <vector>

#include "core/model/residual.hpp"
#include "core/regression/belief.hpp"
#include "core/regression/pitc.hpp"
#include "core/regression/summary.hpp"

// The batch methods of pitc.hpp on readings of road segments.
namespace roadsense::fusion {

/// A belief that follows from a Posterior of pitc.hpp.
class BatchBelief : public Belief {
 public:
  explicit BatchBelief(const Prior& prior) : prior_(prior) {}

  std::vector<Estimate> estimates(Segments segments) const final;
  std::vector<double> covariance(Segments rows, Segments columns) const final;

 protected:
  virtual Posterior at(Segments segments) const = 0;

  const Prior& prior_;
};

/// What the global summary alone says (`d2fas` and `pitc`), in the symbols of pitc.hpp.
class SupportBelief final : public BatchBelief {
 public:
  SupportBelief(const Prior& prior, const Summary& total);

  std::vector<double> coupling(Segments rows, Segments columns) const override;

  const SupportPosterior& posterior() const { return posterior_; }
  /// u.
  const Vector& support_mean() const { return posterior_.mean(); }
  /// The lower triangular R with P = R^T R.
  const Matrix& root() const { return root_; }

 private:
  Posterior at(Segments segments) const override;

  SupportPosterior posterior_;
  Matrix root_;
};

/// One block of readings, fitted afresh for one time.
struct Refit {
  Refit() = default;
  Refit(const Prior& prior, std::span<const Residual> readings, double time_s);

  std::vector<SegmentIndex> segments;
  /// The persistence of each reading, until the time of the fit.
  Vector fading;
  BlockFit fit;
  Summary summary;
};

/// PIC for the segments that are given to one block.
class PicBelief final : public BatchBelief {
 public:
  PicBelief(const Prior& prior, const Refit& block, const SupportBelief& global)
      : BatchBelief(prior), block_(block), global_(global) {}

  std::vector<double> coupling(Segments rows, Segments columns) const override {
    return global_.coupling(rows, columns);
  }

 private:
  Posterior at(Segments segments) const override;

  const Refit& block_;
  const SupportBelief& global_;
};

/// Subset of data: as many readings as there are support segments, each the one with the most
/// posterior variance that still bears on the present.
std::vector<Residual> choose_subset(const Prior& prior, const std::vector<Residual>& readings,
                                    double time_s);

}  // namespace roadsense::fusion
