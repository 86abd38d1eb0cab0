#include <cmath>
#include <optional>
#include <roadsense/error.hpp>
#include <string>

#include "sim/io/probes/formats/log_builder.hpp"
#include "sim/io/speeds/speed_checks.hpp"
#include "sim/io/text/clock.hpp"
#include "sim/io/text/input_limits.hpp"
#include "sim/io/text/text.hpp"
#include "sim/io/text/units.hpp"
#include "sim/io/text/xml.hpp"

namespace roadsense {
namespace {

/// SUMO can be told which attributes to write, so any may be missing.
double number_or_nan(const XmlElement& element, std::string_view attribute, double largest) {
  return element.find(attribute) ? element.number(attribute, largest) : NAN;
}

class FcdReader {
 public:
  FcdReader(const ProbeSource& source, LogBuilder& log) : source_(source), log_(log) {}

  void start(const XmlElement& element) {
    const std::string_view name = element.name();
    if (name == "timestep") {
      time_s_ = parse_time_of_day(element.text("time"));
      if (!time_s_) time_s_ = number_or_nan(element, "time", input_limit::kSeconds);
    }
    if (name == "person" || name == "container") log_.leave_out("of persons and containers");
    if (name == "vehicle") add_vehicle(element);
  }

  ProbeFile finish() const {
    screen_.report(source_.warn);
    return {has_roads_ ? ProbeLog::Kind::lanes : ProbeLog::Kind::positions, ProbeClock::simulation};
  }

 private:
  void add_vehicle(const XmlElement& element) {
    if (!time_s_) throw InputError("this <vehicle> is in no <timestep>");
    const double speed_mps = std::abs(number_or_nan(element, "speed", INFINITY));
    const Fix fix{
        .time_s = *time_s_,
        .point = sumo_point(number_or_nan(element, "x", input_limit::kMetres),
                            number_or_nan(element, "y", input_limit::kMetres), source_.map),
        .speed_kmh = screen_.checked(kKmhInMetrePerSecond * speed_mps, element.line()),
        .heading = static_cast<float>(number_or_nan(element, "angle", 720))};
    const std::string_view type = element.find("type").value_or("");
    const auto lane = element.find("lane");
    const auto edge = element.find("edge");
    if (lane || edge) {
      has_roads_ = true;
      log_.add_on_edge(fix, edge ? std::string(*edge) : edge_of_lane(*lane),
                       number_or_nan(element, "pos", input_limit::kMetres), element.line(),
                       element.text("id"), type);
    } else if (std::isnan(fix.point.x + fix.point.y)) {
      log_.leave_out("with no place");
    } else {
      log_.add(fix, element.text("id"), type);
    }
  }

  const ProbeSource& source_;
  LogBuilder& log_;
  SpeedScreen screen_{source_.file};
  std::optional<double> time_s_;
  bool has_roads_ = false;
};

}  // namespace

ProbeFile read_sumo_fcd(const ProbeSource& source, LogBuilder& log) {
  FcdReader reader(source, log);
  read_xml(source.file, {[&](const XmlElement& element) { reader.start(element); }});
  return reader.finish();
}

}  // namespace roadsense
