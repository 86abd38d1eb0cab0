#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>

#include "sim/io/geo/segment_finder.hpp"
#include "sim/io/probes/formats/probe_formats.hpp"

namespace roadsense {

/// Collects the fixes of any format, and counts by cause those that are left out.
class LogBuilder {
 public:
  explicit LogBuilder(const ProbeSource& source) : source_(source) {}

  void add(Fix fix, const std::string& vehicle, std::string_view type = "");
  /// Adds the fix if the network has that segment.
  void add_on_segment(Fix fix, const std::string& id, std::size_t line, const std::string& vehicle,
                      std::string_view type);
  /// Likewise for one of SUMO's edges, `position_m` from its start. A fix on a road that the
  /// network lacks stays, with no segment, to show that the vehicle left it.
  void add_on_edge(Fix fix, const std::string& edge, double position_m, std::size_t line,
                   const std::string& vehicle, std::string_view type);
  /// `which` follows the word "records".
  void leave_out(const std::string& which) { ++left_out_[which].count; }

  /// In the order in which they were added.
  std::span<Fix> fixes() { return log_.fixes; }
  /// Has a fix stand among its vehicle's as if it were so much earlier: by the instant in UTC, or
  /// by the start of its trip.
  void sort_earlier(std::size_t fix, double by_s) { earlier_s_[fix] += static_cast<float>(by_s); }

  /// Throws if no fix is of use.
  ProbeLog finish(ProbeLog::Kind kind, ProbeClock clock);

 private:
  struct Cause {
    std::size_t count = 0;
    std::string example;
  };

  SegmentIndex find_segment(const std::string& id, std::size_t line);
  void leave_out_isolated(ProbeClock clock);
  void number_vehicles();
  void find_repeated_hours();
  void sort_fixes();

  const ProbeSource& source_;
  SegmentFinder segments_{source_.map};
  ProbeLog log_;
  std::vector<float> earlier_s_;
  std::unordered_map<std::string, AgentId> agent_of_;
  std::map<std::string, Cause> left_out_;
};

/// SUMO names a lane by its edge and its number: `a12_0`.
std::string edge_of_lane(std::string_view lane);

/// SUMO writes degrees or UTM coordinates as x and y, when it is asked to.
Point sumo_point(double x, double y, const RoadMap& map);

}  // namespace roadsense
