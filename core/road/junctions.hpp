#pragma once

#include <cstdint>
#include <roadsense/network.hpp>
#include <span>
#include <string>
#include <vector>

namespace roadsense {

/// A signal's fixed-time plan for one turn.
struct SignalPlan {
  /// Seconds into the cycle. It may run past the cycle's end.
  struct Green {
    double from_s = 0;
    double until_s = 0;
    /// The turn must still give way, as a turn across oncoming traffic does.
    bool gives_way = false;
  };

  double cycle_s = 0;
  double offset_s = 0;
  /// In order.
  std::vector<Green> greens;
};

/// What a source that models junctions in detail, as SUMO does, says of one link.
struct StatedTurn {
  std::string from;
  std::string to;
  /// A bit for each lane of `from` that leads there.
  std::uint32_t lanes = 0;
  Control control = Control::priority;
  /// Of the way across the junction, which belongs to neither segment; 0 if there is none.
  double length_m = 0;
  double speed_kmh = 0;
  /// For Control::signal.
  SignalPlan signal;
};

/// Where a network's roads meet, and who goes first there.
class JunctionMap {
 public:
  /// The network must outlive it.
  explicit JunctionMap(const Network& network);

  std::size_t size() const { return approaches_.size(); }
  std::uint32_t at_end_of(SegmentIndex s) const { return ends_[s]; }
  std::span<const SegmentIndex> approaches(std::uint32_t junction) const {
    return approaches_[junction];
  }

  /// Never unknown: where the source is silent, the lesser road gives way. One signal governs all
  /// approaches of its junction, and none stands between the parts of a junction.
  Control control(SegmentIndex s) const { return controls_[s]; }
  /// A junction that is drawn as several has one number here.
  std::uint32_t signal_group(SegmentIndex s) const { return groups_[ends_[s]]; }

  /// Degrees clockwise from north, as a vehicle leaves the segment and as it enters it.
  double last_heading(SegmentIndex s) const;
  double first_heading(SegmentIndex s) const;
  /// Degrees from -180 to 180, positive to the right.
  double turn_angle(SegmentIndex from, SegmentIndex to) const;
  bool is_straight_on(SegmentIndex from, SegmentIndex to) const;
  /// Whether the paths of two turns at one junction cross or merge.
  bool conflict(const Link& a, const Link& b) const;

 private:
  void find_junctions();
  void place_signals();
  void settle_right_of_way(std::span<const SegmentIndex> approaches);
  bool meets_other_traffic(SegmentIndex s) const;

  const Network& network_;
  std::vector<std::uint32_t> ends_;
  std::vector<std::uint32_t> starts_;
  std::vector<std::vector<SegmentIndex>> approaches_;
  std::vector<Control> controls_;
  std::vector<std::uint32_t> groups_;
  std::vector<float> last_headings_;
  std::vector<float> first_headings_;
};

/// How many junctions have signals.
std::size_t signal_junctions(const Network& network);

/// False for detectors at points, and for roads among which a driver has no choice.
bool has_junctions(const Network& network);

}  // namespace roadsense
