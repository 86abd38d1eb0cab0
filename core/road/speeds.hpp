#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <roadsense/network.hpp>
#include <vector>

namespace roadsense {

using AgentId = std::uint32_t;

/// Speeds at some of a table's rows. Each takes four bytes, and a gap between two takes eight.
class SpeedSeries {
 public:
  struct Value {
    std::uint32_t row = 0;
    float kmh = 0;
  };
  struct Latest {
    Value value;
    std::optional<std::uint32_t> next_row;
  };

  void append(Value value);
  bool empty() const { return speeds_kmh_.empty(); }
  std::vector<Value> values() const;
  /// The last value in the first `rows` rows. The values must have been appended in order.
  std::optional<Latest> latest(std::size_t rows) const;

  bool operator==(const SpeedSeries&) const = default;

 private:
  /// Values in consecutive rows.
  struct Run {
    std::uint32_t first_row = 0;
    std::uint32_t first_value = 0;
    bool operator==(const Run&) const = default;
  };

  std::vector<Run> runs_;
  std::vector<float> speeds_kmh_;
};

/// One source of speeds: a loop, a vendor's link, or an edge of SUMO.
struct Detector {
  struct Column {
    /// In SpeedTable::segments.
    std::size_t index = 0;
    /// Its weight beside other detectors there.
    double share = 1;
    bool operator==(const Column&) const = default;
  };

  std::vector<Column> columns;
  SpeedSeries series;
  /// The usual time between its values, if it has a clock of its own. With 0 it goes by the table's
  /// rows, and has no speed in a row that lacks it.
  double interval_s = 0;

  bool operator==(const Detector&) const = default;
};

/// Speeds in km/h: a row a time, a column a segment that has any.
struct SpeedGrid {
  std::vector<double> times_s;
  bool dated = false;
  std::vector<SegmentIndex> segments;
  /// Row after row. NaN where a value is missing.
  std::vector<float> speeds_kmh;

  float at(std::size_t row, std::size_t column) const {
    return speeds_kmh[row * segments.size() + column];
  }
};

/// Recorded speeds. A value holds until the next one if that comes within 1.5 usual intervals, and
/// otherwise for one interval.
struct SpeedTable {
  /// Of the rows, rising. With `dated`, local clock seconds since 1970-01-01 00:00; else the file's
  /// own seconds.
  std::vector<double> times_s;
  /// When the last value stops holding.
  double end_s = 0;
  bool dated = false;
  /// A gap means that no vehicle was there, as in SUMO, and not that a detector failed.
  bool gaps_are_empty_roads = false;
  /// Rising.
  std::vector<SegmentIndex> segments;
  std::vector<Detector> detectors;
  /// The usual time between rows.
  double interval_s = std::numeric_limits<double>::infinity();

  /// In km/h for each of `segments`, and NaN where none holds. Values that still hold at
  /// `ended_by_s` are left out.
  std::vector<float> speeds_at(double time_s,
                               double ended_by_s = std::numeric_limits<double>::infinity()) const;
  /// The times of the rows, thinned to about one for each value of a usual detector.
  std::vector<double> sample_times_s() const;
  /// The values that have ended by `time_s`, at the sample times.
  SpeedGrid grid_before(double time_s) const;
  /// The share of the speeds at the sample times that are missing.
  double missing_share() const;
  /// Whether a value was recorded in this period, or holds through its first half.
  bool has_value_in(double from_s, double to_s) const;
};

/// One speed that one agent measured.
struct Observation {
  double time_s = 0;
  AgentId agent = 0;
  SegmentIndex segment = 0;
  double speed_kmh = 0;
  /// The standard deviation of its error; NaN where that is not stated.
  double noise_kmh = std::numeric_limits<double>::quiet_NaN();
};

}  // namespace roadsense
