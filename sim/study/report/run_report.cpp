#include "sim/study/report/run_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "sim/render/route/route.hpp"
#include "sim/study/report/charts.hpp"
#include "sim/study/report/page.hpp"
#include "sim/study/report/run_findings.hpp"

namespace roadsense {
namespace {

constexpr std::size_t kRowsOfRoads = 8;
constexpr std::size_t kMostRows = 20;

TextTable all_figures(const RunSummary& summary) {
  TextTable table{"Every figure", {{"Figure", "Value", "Unit", "Key in summary.json"}}};
  std::vector<Figure> figures = summary.figures;
  // Errors before counts, and a car's own map before all else.
  for (const auto goes_first :
       {+[](const Metric& metric) { return metric.from_sums != nullptr; },
        +[](const Metric& metric) { return metric.name == "agent_rmse"; }}) {
    std::stable_partition(figures.begin(), figures.end(), [&](const Figure& figure) {
      return goes_first(metric_or_plain(figure.name));
    });
  }
  for (const Figure& figure : figures) {
    if (std::isnan(figure.value)) continue;
    const Metric metric = metric_or_plain(figure.name);
    table.rows.push_back({metric.label, rounded(figure.value), metric.unit, figure.name});
  }
  return table;
}

Chart error_over_time(const Timeline& timeline, const FleetWords& words) {
  Series own{words.map, Series::Look::lone_curve};
  Series best{"the best of all maps", Series::Look::lone_curve, 1};
  Series prior{"with no fleet", Series::Look::guide};
  for (const std::size_t step : steps_to_draw(timeline)) {
    own.points.push_back({timeline.time_s[step] / 60, timeline.agent_rmse[step]});
    best.points.push_back({timeline.time_s[step] / 60, timeline.rmse[step]});
    prior.points.push_back({timeline.time_s[step] / 60, timeline.prior_rmse[step]});
  }
  Chart chart = error_over_time_frame();
  chart.panels = {{"", words.is_one_map ? std::vector{own, prior} : std::vector{best, own, prior}}};
  chart.width = kHalfPageWidth;
  return chart;
}

Chart calibration(const RunSummary& summary, const FleetWords& words) {
  Series own{words.map, Series::Look::markers};
  for (const auto& [stated, found] : summary.calibration) {
    own.points.push_back({100 * stated, 100 * found});
  }
  Chart chart = calibration_frame();
  chart.panels = {{"", {own, honest_calibration()}}};
  chart.width = kHalfPageWidth;
  return chart;
}

TextTable blind_streets(const Network& network, const SegmentOutcomes& all) {
  struct Blind {
    std::string name;
    double segments = 0;
    double length_m = 0;
    double congested_s = NAN;
  };
  std::vector<Blind> streets;
  std::map<std::string_view, std::size_t> row_of;
  for (SegmentIndex s = 0; s < network.size(); ++s) {
    if (all.readings[s] > 0) continue;
    const Segment& segment = network.segment(s);
    const std::string& name = segment.name.empty() ? segment.id : segment.name;
    const auto [row, is_new] = row_of.try_emplace(name, streets.size());
    if (is_new) streets.push_back({name});
    Blind& street = streets[row->second];
    street.segments += 1;
    street.length_m += segment.length_m;
    street.congested_s = std::fmax(street.congested_s, all.congested_s[s]);
  }
  std::stable_sort(streets.begin(), streets.end(),
                   [](const Blind& a, const Blind& b) { return a.length_m > b.length_m; });
  streets.resize(std::min(streets.size(), kRowsOfRoads));
  TextTable table{"The longest stretches that were never measured",
                  {{"Street or segment", "Segments", "Length (km)", "Longest congested (min)"}}};
  for (const Blind& street : streets) {
    table.rows.push_back({street.name, grouped(street.segments), fixed(street.length_m / 1000, 1),
                          fixed(street.congested_s / 60, 0)});
  }
  return table;
}

TextTable worst_segments(const Network& network, const SegmentOutcomes& all) {
  std::vector<SegmentIndex> scored;
  for (SegmentIndex s = 0; s < network.size(); ++s) {
    if (std::isfinite(all.agent_rmse_kmh[s])) scored.push_back(s);
  }
  std::stable_sort(scored.begin(), scored.end(),
                   [&](auto a, auto b) { return all.agent_rmse_kmh[a] > all.agent_rmse_kmh[b]; });
  scored.resize(std::min(scored.size(), kRowsOfRoads));
  TextTable table{"Where the map is most wrong",
                  {{"Road", "Error (km/h)", "Too fast by (km/h)", "Readings", "Congested (min)"}}};
  for (const SegmentIndex s : scored) {
    table.rows.push_back({road_name(network.segment(s)), fixed(all.agent_rmse_kmh[s], 1),
                          fixed(all.agent_bias_kmh[s], 1), grouped(all.readings[s]),
                          fixed(all.congested_s[s] / 60, 0)});
  }
  return table;
}

void add_incidents(Page& page, const SceneInfo& scene_info, const RunSummary& summary) {
  if (summary.incidents.empty()) return;
  const bool stations = !scene_info.stations.empty();
  page.heading("Incidents");
  page.paragraph(fmt::format("Delays count from the start of the incident, and a dash is never. {}",
                             summary.incidents.size() > kMostRows
                                 ? fmt::format("These are the first {}; incidents.csv has all {}.",
                                               kMostRows, grouped(summary.incidents.size()))
                                 : ""));
  TextTable table{
      "", {{"Road", "Began", "Lasted (min)", "Seen after (min)", "By agent", "Most knew (min)"}}};
  if (stations) table.rows.front().emplace_back("Stations knew (min)");
  for (const IncidentOutcome& incident : summary.incidents) {
    if (table.rows.size() > kMostRows) break;
    const auto after = [&](double time_s) { return fixed((time_s - incident.start_s) / 60, 1); };
    table.rows.push_back({road_name(scene_info.network->segment(incident.segment)),
                          scene_info.clock_at(incident.start_s), after(incident.end_s),
                          after(incident.seen_s),
                          std::isnan(incident.seen_s) ? "-" : std::to_string(incident.seen_by),
                          after(incident.most_agents_knew_s)});
    if (stations) table.rows.back().push_back(after(incident.stations_knew_s));
  }
  page.table(table);
}

void add_routes(Page& page, const Network& network, const RunSummary& summary) {
  if (summary.routes.empty()) return;
  page.heading("Travel times");
  page.paragraph(
      "Means in minutes. The time lost is that of choosing the way by the map "
      "and not by the true speeds. travel-times.csv has every route.");
  TextTable table{"", {{"From", "To", "Free flow", "True", "By the map", "Error", "Lost"}}};
  for (const RouteOutcome& route : summary.routes) {
    if (table.rows.size() > kMostRows) break;
    table.rows.push_back({road_name(network.segment(route.stops.front())),
                          road_name(network.segment(route.stops.back()))});
    for (const double seconds : {route.free_flow_s, route.true_s, route.predicted_s,
                                 route.absolute_error_s, route.lost_s}) {
      table.rows.back().push_back(fixed(seconds / 60, 1));
    }
  }
  page.table(table);
}

/// The first that the scenario lists, or else the main street. Empty if there is neither.
std::vector<SegmentIndex> route_to_draw(const Setup& setup, const RoadFigure& figure) try {
  const Network& network = setup.map->network;
  if (setup.scenario.score.routes.empty()) {
    const std::optional<Street>& street = figure.main_street();
    return street ? route_along(network, *street) : std::vector<SegmentIndex>();
  }
  std::vector<SegmentIndex> stops;
  for (const SegmentName& stop : setup.scenario.score.routes.front())
    stops.push_back(stop.in(network));
  return route_through(network, stops);
} catch (const InputError&) {
  // The table of travel times tells of a route that cannot be driven.
  return {};
}

}  // namespace

RunReport::RunReport(const Setup& setup, SceneInfo scene_info, std::size_t planned_steps)
    : setup_(setup),
      scene_info_(std::move(scene_info)),
      figure_(setup.map->network, scene_info_.basemap),
      stride_(1 + planned_steps / (figure_.most_frames() - 1)) {
  figure_.begin_reel("", scene_info_.groups);
  if (auto route = route_to_draw(setup, figure_); route.size() > 1)
    diagram_.emplace(scene_info_, std::move(route));
}

void RunReport::note_closures(const Snapshot& step) {
  std::set<SegmentIndex> newly(step.closed.begin(), step.closed.end());
  for (Closure& closure : closures_) {
    if (std::isinf(closure.until_s) && newly.erase(closure.segment) == 0)
      closure.until_s = step.time_s;
  }
  for (const SegmentIndex s : newly) closures_.push_back({s, step.time_s});
}

void RunReport::add_closures(Page& page) const {
  if (closures_.empty()) return;
  page.heading("Closures");
  page.paragraph(fmt::format(
      "To see what they changed, run the scenario without them too, and use roadsense view "
      "--against. {}",
      closures_.size() > kMostRows
          ? fmt::format("These are the first {} of {}.", kMostRows, grouped(closures_.size()))
          : ""));
  TextTable table{"", {{"Road", "Closed", "Reopened"}}};
  for (const Closure& closure : std::span(closures_).first(std::min(closures_.size(), kMostRows))) {
    table.rows.push_back(
        {road_name(scene_info_.network->segment(closure.segment)),
         scene_info_.clock_at(closure.from_s),
         std::isinf(closure.until_s) ? "not in this run" : scene_info_.clock_at(closure.until_s)});
  }
  page.table(table);
}

void RunReport::on_step(const Simulation& simulation) {
  timeline_.on_step(simulation);
  traffic_.count(simulation.traffic(), simulation.time_s());
  note_closures(simulation.snapshot());
  if (diagram_) diagram_->add_tracks(simulation.snapshot());
  const bool due = simulation.snapshot().step % stride_ == 0 && frames_ + 1 < figure_.most_frames();
  if (due || simulation.finished()) add_frame(simulation);
}

void RunReport::add_frame(const Simulation& simulation) {
  const Snapshot& step = simulation.snapshot();
  const Network& network = setup_.map->network;
  const std::vector<double>& free_flow_kmh = scene_info_.free_flow_kmh;
  const StepTraffic traffic = traffic_.last_step(simulation.traffic(), simulation.incidents());
  FrameMarks marks{{}, step.closed, traffic.incidents, &traffic.view};
  std::vector<double> speeds_kmh(network.size(), NAN);
  std::vector<double> heard_s(network.size(), -kForever);
  for (const AgentState& agent : step.agents) {
    if (!agent.alive || agent.path.empty()) continue;
    if (marks.sensors.empty()) {
      OwnMap own = simulation.own_map(agent.id);
      speeds_kmh = std::move(own.field.mean);
      heard_s = std::move(own.last_heard_s);
    }
    marks.sensors.push_back(
        {network.point_along(agent.path.front(), agent.start_share), agent.fleet_group});
  }
  figure_.add_frame(scene_info_.clock_at(step.time_s), marks);
  if (diagram_) diagram_->add_speeds(step, speeds_kmh);
  figure_.add(congestion_layer("Mapped speeds", speeds_kmh, free_flow_kmh), "% of free flow");
  figure_.add(congestion_layer("True speeds", step.truth, free_flow_kmh), "% of free flow");
  if (!traffic.volume_vph.empty())
    figure_.add(volume_layer(traffic.volume_vph, network.size(), scene_info_.volume_top_vph),
                "an hour");
  figure_.add(
      age_layer("Age of its news", "Since the last visit that its holder has heard of (min)",
                heard_s, step.time_s, scene_info_.age_top_min),
      "min");

  std::size_t congested = 0;
  for (SegmentIndex s = 0; s < network.size(); ++s) {
    congested += step.truth[s] < setup_.scenario.congested_below * free_flow_kmh[s] ? 1 : 0;
  }
  if (congested >= most_congested_ || step.time_s <= setup_.scenario.time.warmup_s) {
    most_congested_ = congested;
    busiest_frame_ = frames_;
  }
  ++frames_;
}

void RunReport::add_whole_run_layers(const SegmentOutcomes& segments) {
  figure_.add(blind_spot_layer(segments.mean_age_s, top_for_most(segments.mean_age_s) / 60), "min");
  figure_.add(amount_layer("Error", "Error of the map (km/h)", segments.agent_rmse_kmh), "km/h");
  std::vector<double> minutes = segments.congested_s;
  for (double& time : minutes) time /= 60;
  figure_.add(amount_layer("Time congested", "Time congested (min)", std::move(minutes)), "min");
  std::vector<MapPin> stations;
  stations.reserve(scene_info_.stations.size());
  for (const SegmentIndex s : scene_info_.stations) stations.push_back({s});
  figure_.add_pins(stations);
}

Page RunReport::page(const RunSummary& summary, std::span<const std::string> warnings) const {
  const Scenario& scenario = setup_.scenario;
  const Network& network = setup_.map->network;
  const std::string period = scene_info_.period_until(timeline_.time_s.back() + scene_info_.step_s);
  const FleetWords words(scenario, summary);
  Page page("What the fleet knew", scenario.name,
            fmt::format("{} on {}, {}", words.fleet, many(network.size(), "road segment"), period),
            scene_info_.caveat);
  page.answer(run_answer(summary, words));
  page.warnings(warnings);
  page.key_figures(run_key_figures(summary, words));
  page.findings(run_findings(setup_, summary, words));

  page.heading("Map");
  page.paragraph(fmt::format(
      "The mapped speeds are {}. Point at a road for its name and figures{}.{}", words.map,
      setup_.traffic_plan ? ", and zoom in for single vehicles and signals" : "",
      scene_info_.stations.empty() ? "" : " Purple dots are base stations."));
  page.map(figure_, period, busiest_frame_);
  if (diagram_) {
    page.heading("Along one route");
    page.paragraph(
        "Time runs to the right, and the traffic drives upwards, so a queue grows downwards. To "
        "choose "
        "the route, put it first in the scenario's score.routes.");
    page.diagram(*diagram_);
  }
  page.heading("Where the map is weak");
  page.paragraph("segments.csv has every road's figures, for a spreadsheet or a GIS.");
  page.table(blind_streets(network, summary.segments));
  page.table(worst_segments(network, summary.segments));
  add_closures(page);
  add_incidents(page, scene_info_, summary);
  add_routes(page, network, summary);

  page.heading("Statistics");
  page.paragraph(fmt::format(
      "Policy {}, fusion {}, seed {}. An error is a root mean square over the roads with a known "
      "speed{}. A jam is a segment falling below {} of its free-flow speed. This is one run, and "
      "roadsense compare gives intervals over many. {}",
      scenario.policy.name, scenario.fusion.name, scenario.seed,
      scenario.time.warmup_s > 0 ? ", after the first " + duration_text(scenario.time.warmup_s)
                                 : "",
      percent(scenario.congested_below), beyond_intervals(scenario.traffic)));
  return page;
}

void RunReport::add_to(ResultFiles& files, const RunSummary& summary,
                       const std::string& scenario_yaml, const std::vector<std::string>& warnings,
                       bool no_title) {
  add_whole_run_layers(summary.segments);
  const std::string& caveat = scene_info_.caveat;
  const FleetWords words(setup_.scenario, summary);
  const std::array charts{
      add_chart(files, "over-time.svg", error_over_time(timeline_, words), caveat, no_title),
      add_chart(files, "calibration.svg", calibration(summary, words), caveat, no_title)};
  files.add("report.html", [=, &summary, report = shared_from_this()](std::ostream& out) {
    Page page = report->page(summary, warnings);
    for (const Chart& chart : charts) page.chart(chart);
    page.table(all_figures(summary));
    page.reproduction({{"roadsense", "run", "scenario.yaml"}, scenario_yaml});
    out << page.html();
  });
}

}  // namespace roadsense
