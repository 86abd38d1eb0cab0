#include <fmt/format.h>

#include <cmath>
#include <optional>
#include <roadsense/error.hpp>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "sim/io/geo/projection.hpp"
#include "sim/io/probes/formats/log_builder.hpp"
#include "sim/io/speeds/speed_checks.hpp"
#include "sim/io/text/clock.hpp"
#include "sim/io/text/text.hpp"
#include "sim/io/text/units.hpp"
#include "sim/io/text/xml.hpp"

namespace roadsense {
namespace {

/// Extensions hold the speed and the course under a prefix of their own: `gpxtpx:speed`.
std::string_view without_prefix(std::string_view name) { return name.substr(name.find(':') + 1); }

/// Each track is a vehicle.
class GpxReader {
 public:
  GpxReader(const ProbeSource& source, LogBuilder& log) : source_(source), log_(log) {}

  void start(const XmlElement& element) {
    open_.emplace_back(without_prefix(element.name()));
    line_ = element.line();
    if (open_.back() == "trkseg") is_interrupted_ = true;
    if (open_.back() != "trkpt") return;
    const LonLat place{element.number("lon"), element.number("lat")};
    if (!place.on_earth()) throw InputError("this point is not on Earth");
    point_ = Fix{.time_s = NAN, .point = source_.map.projection->to_plane(place)};
  }

  void end(std::string_view text) {
    const std::string name = std::move(open_.back());
    open_.pop_back();
    if (point_) {
      if (name == "time" && !text.empty()) point_->time_s = clock_s(text);
      if (name == "speed") point_->speed_kmh = speed_kmh(text);
      if (name == "course" || name == "bearing") point_->heading = heading(text);
      if (name != "trkpt") return;
      if (std::isnan(point_->time_s)) {
        log_.leave_out("with no time");
      } else {
        point_->starts_trip = std::exchange(is_interrupted_, false);
        track_.emplace_back(*point_, point_->time_s - unix_s_);
      }
      point_.reset();
    } else if (name == "trk") {
      end_track();
    } else if (name == "rtept" || name == "wpt") {
      log_.leave_out("of waypoints and planned routes, which are no tracks");
    } else if (!open_.empty() && open_.back() == "trk") {
      if (name == "name") vehicle_.name = text;
      if (name == "type") vehicle_.type = text;
    }
  }

  ProbeFile finish() const {
    screen_.report(source_.warn);
    if (is_utc_ && source_.options.timezone.empty()) {
      source_.warn(source_.file.string() +
                   ": the times are in UTC and are taken as the local clock; set timezone to "
                   "convert them");
    }
    return {.unit = source_.options.unit_kmh ? ProbeFile::Unit::user : ProbeFile::Unit::format};
  }

 private:
  double clock_s(std::string_view text) {
    const std::optional<Timestamp> stamp = parse_timestamp(text);
    if (!stamp || !stamp->day_first_s || stamp->day_first_s != stamp->month_first_s) {
      throw InputError(in_quotes(text) + " is not a time such as 2024-01-31T07:15:00Z");
    }
    // GPX says that a time with no zone is in UTC.
    const double offset_s = stamp->offset_s.value_or(0);
    unix_s_ = *stamp->day_first_s - offset_s;
    if (!source_.options.timezone.empty()) return clock_in_zone(unix_s_, source_.options.timezone);
    is_utc_ = offset_s == 0;
    // One offset for a whole track, lest it jump when summer time begins.
    if (track_.empty()) track_offset_s_ = offset_s;
    return unix_s_ + track_offset_s_;
  }

  /// Loggers write -1 when they do not know.
  double speed_kmh(std::string_view text) {
    const double speed = parse_number(text).value_or(-1);
    if (speed < 0 || speed == source_.options.missing) return NAN;
    return screen_.checked(speed * source_.options.unit_kmh.value_or(kKmhInMetrePerSecond), line_);
  }

  static float heading(std::string_view text) {
    const double degrees = parse_number(text).value_or(-1);
    return degrees >= 0 && degrees <= 360 ? static_cast<float>(degrees) : NAN;
  }

  void end_track() {
    ++tracks_;
    std::string name = !source_.vehicle.empty() ? source_.vehicle
                       : vehicle_.name.empty()  ? std::to_string(tracks_)
                                                : vehicle_.name;
    while (!names_.insert(name).second) name += fmt::format(" ({})", tracks_);
    for (const auto& [fix, utc_offset_s] : track_) {
      log_.add(fix, name, vehicle_.type);
      log_.sort_earlier(log_.fixes().size() - 1, utc_offset_s);
    }
    track_.clear();
    vehicle_ = {};
  }

  const ProbeSource& source_;
  LogBuilder& log_;
  SpeedScreen screen_{source_.file};
  std::size_t line_ = 0;
  std::vector<std::string> open_;
  std::optional<Fix> point_;
  double unix_s_ = 0;
  /// Each fix with its clock's offset from UTC.
  std::vector<std::pair<Fix, double>> track_;
  /// A `trkseg` ends where the receiver was off or had no signal.
  bool is_interrupted_ = false;
  double track_offset_s_ = 0;
  ProbeVehicle vehicle_;
  std::size_t tracks_ = 0;
  std::set<std::string> names_;
  bool is_utc_ = false;
};

}  // namespace

ProbeFile read_gpx(const ProbeSource& source, LogBuilder& log) {
  if (!source.map.projection) {
    throw InputError("GPX gives latitude and longitude, but the network has no place on Earth");
  }
  GpxReader reader(source, log);
  read_xml(source.file,
           {[&](const XmlElement& element) { reader.start(element); },
            [&](std::string_view, const std::string& text) { reader.end(trim(text)); }});
  return reader.finish();
}

}  // namespace roadsense
