#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "sim/io/geo/pose_columns.hpp"
#include "sim/io/probes/formats/log_builder.hpp"
#include "sim/io/probes/formats/probe_dialect.hpp"
#include "sim/io/speeds/speed_checks.hpp"
#include "sim/io/table/time_column.hpp"
#include "sim/io/text/data_units.hpp"
#include "sim/io/text/input_limits.hpp"
#include "sim/io/text/text.hpp"
#include "sim/io/text/units.hpp"

namespace roadsense {
namespace {

class ProbeTable {
 public:
  ProbeTable(const ProbeSource& source, LogBuilder& log)
      : source_(source),
        dialect_(dialect_of(source)),
        table_(source.file, is_probe_header, columns_),
        time_(table_, options_),
        speed_(choose_speed_column(table_, options_)),
        cells_(table_, options_, speed_ ? speed_->unit : std::nullopt),
        log_(log) {
    if (!time_.found()) throw no_such_column(table_, "time", "name it with probes.columns");
    const auto position = choose_position_columns(table_, columns_);
    if (!position || !columns_.point.empty()) shape_ = choose_shape_column(table_, columns_);
    // Beside a position, a fleet's column 'lane' counts the lanes of a road.
    if (is_sumo_ ? dialect_.has_lanes : !segment_ && !position && !shape_)
      lane_ = find_column(table_.header(), "vehicle_lane lane lane_id person_lane");
    if (is_sumo_) along_ = find_column(table_.header(), "vehicle_pos pos person_pos");
    if (is_sumo_ && position && !lane_ && segment_ && table_.sample(*segment_).empty())
      segment_.reset();
    if (segment_ || lane_) return;
    if (!position && !shape_) {
      throw no_such_column(table_, "segment",
                           "name it with probes.columns, or give latitude and longitude");
    }
    poses_.emplace(table_, shape_ ? std::nullopt : position, source.map, columns_.heading);
  }

  ProbeFile read() {
    if (table_.first_row().empty() && source_.vehicle.empty())
      throw table_.error("there are no records below the header");
    table_.for_each_row(source_.warn, [&] { read_row(); });
    cells_.report_impossible(source_.warn);
    const Times times = log_.fixes().size() > first_fix_ ? time_.finish(source_.warn) : Times{};
    settle_times(times);
    const bool is_unnamed = !agent_ && columns_.agent.empty();
    if (is_unnamed && source_.vehicle.empty()) {
      source_.warn(source_.file.string() +
                   ": there is no column 'agent', so all records count as one vehicle's; if it has "
                   "another name, set probes.columns.agent");
    }
    using Kind = ProbeLog::Kind;
    using Unit = ProbeFile::Unit;
    return {poses_          ? Kind::positions
            : names_lanes() ? Kind::lanes
                            : Kind::readings,
            times.dated    ? ProbeClock::dated
            : is_sumo_     ? ProbeClock::simulation
            : times.of_day ? ProbeClock::of_day
                           : ProbeClock::offset,
            dialect_.states_unit || (speed_ && speed_->unit) ? Unit::user
            : options_.unit_kmh                              ? Unit::format
                                                             : Unit::nobody,
            is_unnamed && (!speed_ || has_unread_column()), dialect_.may_be_own};
  }

 private:
  bool names_lanes() const { return is_sumo_ || lane_; }

  std::string text(Column column) const { return column ? table_.text(*column) : ""; }

  Column find_agent() const {
    if (columns_.agent == kNoColumn) return std::nullopt;
    // In a file for each vehicle, `id` numbers the rows.
    return choose_column(table_, columns_.agent,
                         std::string(usual_names::kAgent) + (source_.vehicle.empty() ? " id" : ""));
  }

  bool has_unread_column() const {
    std::size_t read = shape_ ? 1 : 2;
    for (std::size_t column = 0; column < table_.header().size(); ++column)
      read += time_.uses(column) || table_.header()[column].empty() ? 1 : 0;
    read += int{speed_.has_value()} + int{type_.has_value()} + int{noise_.has_value()} +
            int{poses_ && poses_->heading_column()};
    return read < table_.header().size();
  }

  /// Until all rows are read, a time is known only by its place among them.
  void settle_times(const Times& times) {
    const std::span<Fix> fixes = log_.fixes();
    for (std::size_t i = first_fix_; i < fixes.size(); ++i) {
      const auto place = static_cast<std::size_t>(fixes[i].time_s);
      const double later_s = shape_ ? into_trip_s_[i - first_fix_] : 0;
      fixes[i].time_s = times.seconds[place] + later_s;
      log_.sort_earlier(i,
                        later_s + (times.utc_offsets_s.empty() ? 0 : times.utc_offsets_s[place]));
    }
  }

  bool is_person() const {
    const std::string type = text(type_);
    return text(tag_) == "person" || text(tag_) == "container" || type.ends_with("_PEDTYPE") ||
           type.ends_with("_CONTAINERTYPE") ||
           (lane_ && text(lane_).empty() && !text(segment_).empty());
  }

  std::optional<double> unit_kmh() const {
    return options_.unit_kmh || !speed_ ? options_.unit_kmh : speed_->unit;
  }

  /// In the speeds' unit, unless its column states one.
  double noise_kmh() const {
    const std::optional<double> noise =
        noise_ ? table_.optional_number(noise_->column) : std::nullopt;
    if (!noise) return NAN;
    const double kmh = *noise * noise_->unit.value_or(unit_kmh().value_or(1));
    if (kmh >= 0 && kmh <= input_limit::kSpeedKmh) return kmh;
    throw table_.error(noise_->column, "is no standard deviation of a speed");
  }

  void read_row() {
    const std::string agent = text(agent_);
    if (is_sumo_ && (agent.empty() || is_person())) {
      // A step with no vehicle has a row too.
      if (!agent.empty() || !text(person_).empty()) log_.leave_out("of persons and containers");
      return;
    }
    if (agent.empty() && agent_ && has_names_) throw table_.error(*agent_, "is empty");
    const std::string name = !agent.empty()            ? agent
                             : source_.vehicle.empty() ? "0"
                                                       : source_.vehicle;
    Fix fix{.speed_kmh = speed_ ? cells_.read(speed_->column) : NAN, .noise_kmh = noise_kmh()};
    // A noisy sensor in a queue may read below 0, but a GPS receiver means that it does not know.
    if (fix.speed_kmh < (poses_ ? 0 : -kMostNoiseKmh)) fix.speed_kmh = NAN;
    const std::vector<Point> shape =
        shape_ && poses_ ? read_shape(table_, *shape_, source_.map) : std::vector<Point>{};
    std::optional<Pose> pose;
    if (poses_ && !shape_) pose = poses_->read();
    if (poses_ && shape.size() == 1) pose = poses_->facing(shape.front());
    const double along_m = along_ ? table_.optional_number(*along_).value_or(NAN) : NAN;
    const std::string road = text(lane_).empty() ? text(segment_) : edge_of_lane(text(lane_));
    const bool is_bus = !type_ && dialect_.writer == ProbeDialect::Writer::gtfs_realtime;
    const std::string type = is_bus ? "bus" : text(type_);
    fix.time_s = static_cast<double>(time_.read(name));

    const std::size_t line = table_.row().line;
    if (shape.size() > 1) {
      add_trip(shape, fix.time_s, name, type);
    } else if (pose) {
      fix.point = is_sumo_ ? sumo_point(pose->point.x, pose->point.y, source_.map) : pose->point;
      fix.heading = static_cast<float>(std::remainder(pose->heading.value_or(NAN), 360));
      log_.add(fix, name, type);
    } else if (names_lanes() && !poses_) {
      log_.add_on_edge(fix, road, along_m, line, name, type);
    } else {
      log_.add_on_segment(fix, road, line, name, type);
    }
    if (shape_) into_trip_s_.resize(log_.fixes().size() - first_fix_);
  }

  void add_trip(const std::vector<Point>& points, double start, const std::string& name,
                const std::string& type) {
    if (!options_.interval_s) {
      throw table_.error(
          "this row holds a whole trip; give the time between its positions as probes.interval");
    }
    for (std::size_t i = 0; i < points.size(); ++i) {
      log_.add({.time_s = start, .point = points[i], .starts_trip = i == 0}, name, type);
      into_trip_s_.push_back(static_cast<double>(i) * *options_.interval_s);
    }
  }

  static constexpr double kMostNoiseKmh = 90;

  const ProbeSource& source_;
  const ProbeDialect dialect_;
  const TableOptions& options_ = dialect_.options;
  const ColumnNames& columns_ = options_.columns;
  Table table_;
  TimeColumn time_;
  std::optional<MeasureColumn> speed_;
  SpeedCells cells_;
  LogBuilder& log_;
  std::size_t first_fix_ = log_.fixes().size();
  /// For each fix that a shape gave, how long after its row's time it was made.
  std::vector<double> into_trip_s_;
  bool is_sumo_ = dialect_.writer == ProbeDialect::Writer::sumo;
  Column agent_ = find_agent();
  bool has_names_ = agent_ && !table_.sample(*agent_).empty();
  Column segment_ = choose_column(table_, columns_.segment, usual_names::kSegment);
  Column type_ = choose_column(table_, columns_.type, "vehicle_type type vehicle_class vclass");
  Column person_ = find_column(table_.header(), "person_id container_id");
  Column tag_ = find_column(table_.header(), "vehicle_tag tag person_tag");
  Column shape_;
  std::optional<MeasureColumn> noise_ =
      choose_measure(table_, columns_.noise, "noise noise_sd speed_sd", &speed_unit_kmh);
  Column lane_;
  Column along_;
  std::optional<PoseColumns> poses_;
};

}  // namespace

ProbeFile read_probe_table(const ProbeSource& source, LogBuilder& log) {
  return ProbeTable(source, log).read();
}

}  // namespace roadsense
