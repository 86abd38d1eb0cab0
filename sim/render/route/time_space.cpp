#include "sim/render/route/time_space.hpp"

#include <fmt/format.h>
#include <algorithm>

#include "sim/render/map/map_parts.hpp"
#include "sim/render/route/route.hpp"

namespace roadsense {
namespace {

constexpr double kMostRows = 48;
constexpr std::size_t kMostFixesDrawn = 5000;

}  // namespace

TimeSpace::TimeSpace(const SceneInfo& scene_info, std::vector<SegmentIndex> route)
    : scene_info_(scene_info), route_(std::move(route)) {
  for (const SegmentIndex s : route_) {
    place_on_route_.emplace(s, starts_m_.size() - 1);
    starts_m_.push_back(starts_m_.back() + drawn_length_m(*scene_info.network, s));
  }
  for (std::size_t i = 0; i < route_.size(); ++i) {
    if (rows_.empty() ||
        starts_m_[i] - starts_m_[rows_.back().first] >= starts_m_.back() / kMostRows)
      rows_.push_back({i});
    rows_.back().end = i + 1;
  }
}

void TimeSpace::add_speeds(const Snapshot& step, std::span<const double> mapped_kmh) {
  Column& column = columns_.emplace_back(Column{step.time_s});
  end_s_ = std::max(end_s_, step.time_s + scene_info_.step_s);
  for (std::size_t panel = 0; panel < 2; ++panel) {
    const std::span<const double> kmh = panel == 0 ? step.truth : mapped_kmh;
    for (const Row& row : rows_) {
      double free_hours = 0;
      double hours = 0;
      for (std::size_t i = row.first; i < row.end; ++i) {
        if (std::isnan(kmh[route_[i]])) continue;
        const double length = starts_m_[i + 1] - starts_m_[i];
        free_hours += length / scene_info_.free_flow_kmh[route_[i]];
        hours += length / std::max(kmh[route_[i]], 0.1);
      }
      column.speeds[panel].push_back(hours > 0 ? 100 * free_hours / hours : NAN);
    }
  }
}

void TimeSpace::add_tracks(const Snapshot& step) {
  const auto is_on_route = [&](SegmentIndex s) { return place_on_route_.contains(s); };
  for (const AgentState& agent : step.agents) {
    if (!agent.alive || std::ranges::none_of(agent.path, is_on_route)) continue;
    const auto from_share = [&](std::size_t i) { return i == 0 ? agent.start_share : 0; };
    const auto to_share = [&](std::size_t i) {
      return i + 1 == agent.path.size() ? agent.end_share : 1;
    };
    std::vector<double> driven_m{0};
    for (std::size_t i = 0; i < agent.path.size(); ++i) {
      const double share = std::max(to_share(i) - from_share(i), 1e-9);
      driven_m.push_back(driven_m.back() +
                         share * drawn_length_m(*scene_info_.network, agent.path[i]));
    }
    for (std::size_t i = 0; i < agent.path.size(); ++i) {
      if (!is_on_route(agent.path[i])) continue;
      const std::size_t at = place_on_route_.at(agent.path[i]);
      // Within a step, it is taken to drive evenly.
      const auto fix = [&](std::size_t corner, double share) {
        return Fix{step.time_s + scene_info_.step_s * driven_m[corner] / driven_m.back(),
                   std::lerp(starts_m_[at], starts_m_[at + 1], share)};
      };
      const Fix from = fix(i, from_share(i));
      const auto [last, is_new] = last_track_.try_emplace(agent.id);
      if (is_new || std::abs(tracks_[last->second].back().time_s - from.time_s) > 0.01 ||
          std::abs(tracks_[last->second].back().along_m - from.along_m) > 1) {
        last->second = tracks_.size();
        tracks_.push_back({from});
      }
      tracks_[last->second].push_back(fix(i + 1, to_share(i)));
    }
  }
}

std::string TimeSpace::title() const {
  const auto name_of = [&](SegmentIndex s) {
    const Segment& segment = scene_info_.network->segment(s);
    return segment.name.empty() ? segment.id : segment.name;
  };
  const Network& network = *scene_info_.network;
  const Point from = network.segment(route_.front()).shape.front();
  const Point to = network.segment(route_.back()).shape.back();
  const char* heading = std::abs(to.x - from.x) > std::abs(to.y - from.y)
                            ? (to.x > from.x ? "east" : "west")
                            : (to.y > from.y ? "north" : "south");
  const std::string first = name_of(route_.front());
  const std::string last = name_of(route_.back());
  return fmt::format("{}, {:.1f} km {}wards", first == last ? first : first + " to " + last,
                     starts_m_.back() / 1000, heading);
}

Pixel TimeSpace::place(Fix fix, Box plot) const {
  return {plot.x + plot.width * std::min(fix.time_s / end_s_, 1.0),
          plot.bottom() - plot.height * fix.along_m / starts_m_.back()};
}

void TimeSpace::draw_panel(Canvas& canvas, std::size_t panel, Box plot, const Camera& camera,
                           Palette palette) const {
  const Layer scale{.palette = palette, .high = 100};
  const auto corner = [&](std::size_t column, std::size_t segment) {
    const Pixel at = place(
        {column < columns_.size() ? columns_[column].time_s : end_s_, starts_m_[segment]}, plot);
    return Pixel{std::round(at.x), std::round(at.y)};
  };
  for (std::size_t r = 0; r < rows_.size(); ++r) {
    const auto colour_in = [&](std::size_t column) {
      return scale.colour_of(4 * std::round(columns_[column].speeds[panel][r] / 4), *camera.theme);
    };
    for (std::size_t first = 0, end = 1; first < columns_.size(); first = end++) {
      while (end < columns_.size() && colour_in(end) == colour_in(first)) ++end;
      const Pixel top_left = corner(first, rows_[r].end);
      const Pixel size = corner(end, rows_[r].first) - top_left;
      canvas.fill({top_left.x, top_left.y, size.x, size.y}, colour_in(first), 0);
    }
  }
  std::size_t fixes = 0;
  for (const std::vector<Fix>& track : tracks_) fixes += track.size();
  for (std::size_t t = 0; t < tracks_.size(); t += 1 + fixes / kMostFixesDrawn) {
    Polyline line;
    for (const Fix fix : tracks_[t]) line.push_back(place(fix, plot));
    canvas.line(line, 1.4 * camera.ui_scale, theme::kGround);
  }
}

void TimeSpace::draw_axes(Canvas& canvas, Box plot, const Camera& camera) const {
  const double ui = camera.ui_scale;
  const Colour ink = camera.theme->quiet_text;
  double every_s = 86400;
  for (const double minutes : {720, 360, 180, 60, 30, 15, 10, 5, 2, 1}) {
    if (plot.width * 60 * minutes / end_s_ > 70 * ui) every_s = 60 * minutes;
  }
  const double start_s = scene_info_.start.seconds;
  const double first_s = every_s * std::ceil(start_s / every_s) - start_s;
  for (int tick = 0; first_s + tick * every_s <= end_s_; ++tick) {
    const Pixel at = place({first_s + tick * every_s, 0}, plot);
    const std::string clock = scene_info_.clock_at(first_s + tick * every_s);
    canvas.line(std::array{at, at + Pixel{0, 4 * ui}}, ui, ink);
    canvas.text(at + Pixel{0, 13 * ui}, clock.substr(clock.rfind(' ') + 1, 5),
                {12 * ui, ink, Align::centre});
  }
  const double least_m = starts_m_.back() * 36 * ui / plot.height;
  const double decade = std::pow(10, std::floor(std::log10(least_m)));
  const double every_m = decade * (least_m > 5 * decade ? 10 : least_m > 2 * decade ? 5 : 2);
  for (int tick = 0; tick * every_m <= starts_m_.back(); ++tick) {
    const Pixel at = place({0, tick * every_m}, plot);
    canvas.line(std::array{at, at - Pixel{4 * ui, 0}}, ui, ink);
    canvas.text(at - Pixel{7 * ui, 0}, fmt::format("{:g} km", tick * every_m / 1000),
                {12 * ui, ink, Align::right});
  }
}

void TimeSpace::draw(Canvas& canvas, const Camera& camera, Palette palette,
                     std::optional<double> now_s) const {
  const double ui = camera.ui_scale;
  const Box box = camera.pane;
  const Theme& colours = *camera.theme;
  canvas.fill(box, colours.ground, 0);
  canvas.text({box.x + 14 * ui, box.y + 18 * ui}, title(),
              {14 * ui, colours.text, Align::left, true});
  const Box bar{box.right() - 170 * ui, box.y + 11 * ui, 150 * ui, 7 * ui};
  if (box.width > 700 * ui) {
    canvas.text({bar.x - 10 * ui, box.y + 16 * ui}, "Speed (% of free flow)",
                {12 * ui, colours.quiet_text, Align::right});
    draw_colour_bar(canvas, {.palette = palette, .high = 100}, bar, camera);
  }
  for (std::size_t panel = 0; panel < 2 && !columns_.empty(); ++panel) {
    const Box plot{box.x + box.width * panel / 2 + 60 * ui, box.y + 56 * ui,
                   std::max(box.width / 2 - 80 * ui, 1.0), std::max(box.height - 82 * ui, 1.0)};
    canvas.text({plot.x, plot.y - 11 * ui},
                panel == 0 ? "True speeds. Dark lines are the probes" : "Mapped speeds",
                {13 * ui, colours.text});
    draw_panel(canvas, panel, plot, camera, palette);
    draw_axes(canvas, plot, camera);
    if (!now_s) continue;
    canvas.line(std::array{place({*now_s, 0}, plot), place({*now_s, starts_m_.back()}, plot)},
                1.5 * ui, colours.agent);
  }
}

}  // namespace roadsense
