#pragma once

#include <functional>
#include <memory>
#include <roadsense/registry.hpp>
#include <span>

#include "core/model/kernels/embedding.hpp"
#include "core/model/kernels/kernel.hpp"

namespace roadsense {

/// c(s, s') at one length scale: positive semidefinite, with 1 on its diagonal. Any number of
/// threads may call it.
class Correlation {
 public:
  virtual ~Correlation() = default;

  virtual std::size_t size() const = 0;
  /// Laid out as by Kernel::fill.
  virtual void fill(std::span<const SegmentIndex> rows, std::span<const SegmentIndex> columns,
                    std::span<double> out) const = 0;
  struct Variances {
    double signal = 0;
    double local = 0;
  };
  /// The same for the whole kernel.
  virtual void fill_covariance(std::span<const SegmentIndex> rows,
                               std::span<const SegmentIndex> columns, Variances variances,
                               std::span<double> out) const;
  /// For learning: c among `segments`, and its derivative by the log of the length scale.
  virtual void fill_with_slope(std::span<const SegmentIndex> segments, std::span<double> values,
                               std::span<double> slopes) const = 0;
  /// Adds `variance` times the local term's correlation.
  virtual void add_local(std::span<const SegmentIndex> rows, std::span<const SegmentIndex> columns,
                         double variance, std::span<double> out) const;
};

/// One kind of correlation on one network, at any length scale.
using CorrelationFamily = std::function<std::shared_ptr<const Correlation>(double length_scale_m)>;

/// exp(-d^2 / (2 length_scale^2)), with d measured in the embedding.
CorrelationFamily squared_exponential(std::shared_ptr<const Embedding> embedding);

/// The squared exponential of embed_relations, with a share that all roads have in common and one
/// for those of the same speed limit.
CorrelationFamily relational(const Network& network, bool exact = false);
/// Roads of one kind have the same whole number.
double road_kind(const Segment& segment);

/// `relational`, with a local term that a segment shares with those up to four links away.
CorrelationFamily linked(const Network& network, bool exact = false);

/// (2 nu / kappa^2 + L)^-nu on the segment graph's Laplacian L, normalised, with nu = 1. Along a
/// plain road it falls as exp(-sqrt(2) d / length_scale).
CorrelationFamily graph_matern(const Network& network);

/// A table of all entries pays for a kernel that the whole fleet keeps for a whole run.
enum class Tabled { if_small, never };

/// signal_sd^2 c(s, s') + local_sd^2 l(s, s'), where l is [s = s'] but for `linked`.
std::shared_ptr<const Kernel> make_kernel(std::shared_ptr<const Correlation> correlation,
                                          double signal_sd_kmh, double local_sd_kmh,
                                          Tabled tabled = Tabled::if_small);

/// A program's own kernel. The network must outlive the result.
CorrelationFamily given_correlation(const Network& network, const Registry::KernelEntry& kernel);

}  // namespace roadsense
