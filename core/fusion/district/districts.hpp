#pragma once

#include <mutex>
#include <span>
#include <vector>

#include "core/model/kernels/kernel.hpp"
#include "core/model/support.hpp"

namespace roadsense::fusion {

/// The network cut into compact districts of nearly equal size. Any number of threads may ask.
class Districts {
 public:
  /// A segment whose readings bear on a district.
  struct Source {
    SegmentIndex segment = 0;
    /// The logarithm of its largest squared correlation with a member.
    float log_relevance = 0;
  };

  /// The network and the kernel must outlive it.
  Districts(const Network& network, const Kernel& kernel, const DistrictOptions& options);

  Districts(const Districts&) = delete;

  std::size_t size() const { return centres_.size(); }
  std::uint32_t district_of(SegmentIndex s) const { return district_of_[s]; }
  /// Its place among its district's members.
  std::size_t place_of(SegmentIndex s) const { return place_of_[s]; }
  std::span<const SegmentIndex> members(std::size_t district) const { return members_[district]; }
  /// The members and the segments most correlated with them, in rising order of their index.
  std::span<const Source> sources(std::size_t district) const;

 private:
  struct Sources {
    std::once_flag found;
    std::vector<Source> list;
  };

  std::vector<SegmentIndex> surroundings(std::size_t district) const;
  std::vector<Source> find_sources(std::size_t district) const;

  const Network& network_;
  const Kernel& kernel_;
  std::size_t most_sources_;
  /// District after district.
  std::vector<SegmentIndex> order_;
  std::vector<std::span<SegmentIndex>> members_;
  std::vector<Point> centres_;
  std::vector<std::uint32_t> district_of_;
  std::vector<std::uint32_t> place_of_;
  mutable std::vector<Sources> sources_;
};

}  // namespace roadsense::fusion
