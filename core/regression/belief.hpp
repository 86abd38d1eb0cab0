#pragma once

#include <roadsense/fusion.hpp>
#include <span>
#include <vector>

#include "core/road/segment_numbers.hpp"

namespace roadsense {

class LearnedModel;

/// A posterior over f at the present time. Any number of threads may ask it.
class Belief {
 public:
  using Segments = std::span<const SegmentIndex>;

  virtual ~Belief() = default;

  virtual std::vector<Estimate> estimates(Segments segments) const = 0;
  /// Says that every segment is about to be asked for, to a method that works by parts.
  virtual void prepare_whole_map() const {}
  /// Column after column.
  virtual std::vector<double> covariance(Segments rows, Segments columns) const = 0;
  /// The part of the covariance that passes through the support set, phi^T P phi'.
  virtual std::vector<double> coupling(Segments rows, Segments columns) const {
    return covariance(rows, columns);
  }
  /// Null for a method that keeps to the common prior. Means count from that in any case.
  virtual const LearnedModel* learned() const { return nullptr; }
};

}  // namespace roadsense
