#include <fmt/format.h>

#include <cmath>
#include <optional>
#include <roadsense/error.hpp>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "sim/io/geo/projection.hpp"
#include "sim/io/probes/formats/log_builder.hpp"
#include "sim/io/text/clock.hpp"
#include "sim/io/text/input_limits.hpp"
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
  explicit GpxReader(const ProbeSource& source) : source_(source), log_(source) {}

  void start(const XmlElement& element) {
    open_.emplace_back(without_prefix(element.name()));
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
        track_.push_back(*point_);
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

  ProbeLog finish() {
    ProbeLog log = log_.finish(ProbeLog::Kind::positions, ProbeClock::dated);
    if (is_utc_ && source_.options.timezone.empty()) {
      source_.warn(source_.file.string() +
                   ": the times are in UTC and are taken as the local clock; set timezone to "
                   "convert them");
    }
    warn_of_unit(log, source_, true);
    return log;
  }

 private:
  double clock_s(std::string_view text) {
    const std::optional<Timestamp> stamp = parse_timestamp(text);
    if (!stamp || !stamp->day_first_s || stamp->day_first_s != stamp->month_first_s) {
      throw InputError(in_quotes(text) + " is not a time such as 2024-01-31T07:15:00Z");
    }
    // GPX says that a time with no zone is in UTC.
    const double offset_s = stamp->offset_s.value_or(0);
    const double unix_s = *stamp->day_first_s - offset_s;
    if (!source_.options.timezone.empty()) return clock_in_zone(unix_s, source_.options.timezone);
    is_utc_ = offset_s == 0;
    // One offset for a whole track, lest it jump when summer time begins.
    if (track_.empty()) track_offset_s_ = offset_s;
    return unix_s + track_offset_s_;
  }

  /// Loggers write -1 when they do not know.
  double speed_kmh(std::string_view text) const {
    const double speed =
        parse_number(text).value_or(-1) * source_.options.unit_kmh.value_or(kKmhInMetrePerSecond);
    return speed >= 0 && speed <= input_limit::kSpeedKmh ? speed : NAN;
  }

  static float heading(std::string_view text) {
    const double degrees = parse_number(text).value_or(-1);
    return degrees >= 0 && degrees <= 360 ? static_cast<float>(degrees) : NAN;
  }

  void end_track() {
    ++tracks_;
    std::string name = vehicle_.name.empty() ? std::to_string(tracks_) : vehicle_.name;
    while (!names_.insert(name).second) name += fmt::format(" ({})", tracks_);
    for (const Fix& fix : track_) log_.add(fix, name, vehicle_.type);
    track_.clear();
    vehicle_ = {};
  }

  const ProbeSource& source_;
  LogBuilder log_;
  std::vector<std::string> open_;
  std::optional<Fix> point_;
  std::vector<Fix> track_;
  double track_offset_s_ = 0;
  ProbeVehicle vehicle_;
  std::size_t tracks_ = 0;
  std::set<std::string> names_;
  bool is_utc_ = false;
};

}  // namespace

ProbeLog read_gpx(const ProbeSource& source) {
  if (!source.map.projection) {
    throw InputError("GPX gives latitude and longitude, but the network has no place on Earth");
  }
  GpxReader reader(source);
  read_xml(source.file,
           {[&](const XmlElement& element) { reader.start(element); },
            [&](std::string_view, const std::string& text) { reader.end(trim(text)); }});
  return reader.finish();
}

}  // namespace roadsense
