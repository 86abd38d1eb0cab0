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
  /// The segments whose readings bear on a district: its members, and those most correlated with
  /// them. They come district after district, in rising order.
  struct Sources {
    std::vector<SegmentIndex> segments;
    /// The logarithm of each one's largest squared correlation with a member.
    std::vector<float> log_relevances;
  };

  /// The network and the kernel must outlive it.
  Districts(const Network& network, const Kernel& kernel, const DistrictOptions& options);

  Districts(const Districts&) = delete;

  std::size_t size() const { return centres_.size(); }
  std::uint32_t district_of(SegmentIndex s) const { return district_of_[s]; }
  /// Its place among its district's members.
  std::size_t place_of(SegmentIndex s) const { return place_of_[s]; }
  std::span<const SegmentIndex> members(std::size_t district) const { return members_[district]; }
  const Sources& sources(std::size_t district) const;
  bool is_source(std::size_t district, SegmentIndex s) const;
  /// How many readings or summaries one district's map draws on.
  std::size_t most_entries() const { return most_entries_; }

 private:
  struct LazySources {
    std::once_flag found;
    Sources sources;
  };

  auto rank_of(SegmentIndex s) const { return std::pair(district_of_[s], s); }
  std::vector<SegmentIndex> surroundings(std::size_t district) const;
  Sources find_sources(std::size_t district) const;

  const Network& network_;
  const Kernel& kernel_;
  std::size_t most_entries_;
  std::size_t most_sources_;
  /// District after district.
  std::vector<SegmentIndex> order_;
  std::vector<std::span<SegmentIndex>> members_;
  std::vector<Point> centres_;
  std::vector<std::uint32_t> district_of_;
  std::vector<std::uint32_t> place_of_;
  mutable std::vector<LazySources> sources_;
};

}  // namespace roadsense::fusion
