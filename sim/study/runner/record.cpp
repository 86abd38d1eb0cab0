#include "sim/study/runner/record.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "sim/render/map/scene_info.hpp"
#include "sim/study/stats/statistics.hpp"

namespace roadsense {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::array kSeries{std::pair("time_s", &Timeline::time_s),
                             std::pair("rmse", &Timeline::rmse),
                             std::pair("prior_rmse", &Timeline::prior_rmse),
                             std::pair("agent_rmse", &Timeline::agent_rmse),
                             std::pair("observations", &Timeline::observations),
                             std::pair("bytes_sent", &Timeline::bytes_sent),
                             std::pair("seconds.fusion", &Timeline::fusion_s),
                             std::pair("seconds.car", &Timeline::car_s)};

/// JSON has no NaN, and holds it as null.
double number(const Json& json) { return json.is_null() ? kUnmeasured : json.get<double>(); }

std::vector<double> numbers(const Json& json) {
  std::vector<double> values;
  for (const Json& item : json) values.push_back(number(item));
  return values;
}

}  // namespace

void MapFilm::on_step(const Simulation& simulation) {
  constexpr std::size_t kMostValues = 40'000;
  const Snapshot& step = simulation.snapshot();
  const std::size_t most = std::clamp<std::size_t>(kMostValues / step.truth.size(), 3, 24);
  const bool due =
      step.step % (1 + simulation.planned_steps() / (most - 1)) == 0 && frames.size() + 1 < most;
  if (!due && !simulation.finished()) return;
  const auto percentages = [&](const std::vector<double>& speeds_kmh) {
    std::vector<int> values(step.truth.size(), -1);
    for (std::size_t s = 0; s < speeds_kmh.size(); ++s) {
      const double share = speeds_kmh[s] / simulation.setup().free_flow_kmh[s];
      if (std::isfinite(share))
        values[s] = static_cast<int>(std::lround(100 * std::clamp(share, 0.0, 9.0)));
    }
    return values;
  };
  Frame frame{clock_of(simulation.setup()).clock_at(step.time_s),
              percentages({}),
              percentages(step.truth),
              {},
              step.closed,
              {}};
  for (const AgentState& agent : step.agents) {
    if (!agent.alive || agent.path.empty()) continue;
    if (frame.sensors.empty()) frame.mapped = percentages(simulation.belief(agent.id).mean);
    const Point at = simulation.network().point_along(agent.path.front(), agent.start_share);
    frame.sensors.insert(frame.sensors.end(), {static_cast<int>(at.x), static_cast<int>(at.y),
                                               static_cast<int>(agent.fleet_group)});
  }
  for (const IncidentOutcome& incident : simulation.incidents()) {
    if (incident.start_s <= step.time_s && step.time_s < incident.end_s)
      frame.incidents.push_back(incident.segment);
  }
  frames.push_back(std::move(frame));
}

void Timeline::on_step(const Simulation& simulation) {
  const Snapshot& snapshot = simulation.snapshot();
  time_s.push_back(snapshot.time_s);
  rmse.push_back(figure(snapshot.scores, "rmse"));
  prior_rmse.push_back(figure(snapshot.scores, "prior_rmse"));
  agent_rmse.push_back(figure(snapshot.scores, "agent_rmse"));
  const double before = observations.empty() ? 0 : observations.back();
  observations.push_back(before + static_cast<double>(snapshot.observations.size()));
  bytes_sent.push_back(static_cast<double>(snapshot.bytes_sent));
  fusion_s.push_back(snapshot.fusion_s);
  car_s.push_back(snapshot.car_s);
  for (const Figure& score : snapshot.scores) {
    if (std::isnan(score.value) || std::ranges::count(kSeries, score.name, [](const auto& series) {
                                     return std::string_view(series.first);
                                   }) > 0)
      continue;
    std::vector<double>& values = others[score.name];
    values.resize(time_s.size(), kUnmeasured);
    values.back() = score.value;
  }
}

std::span<const double> Timeline::of(std::string_view metric) const {
  if (constexpr std::string_view kFinal = "final_"; metric.starts_with(kFinal))
    metric.remove_prefix(kFinal.size());
  for (const auto& [name, series] : kSeries) {
    if (name == metric) return this->*series;
  }
  const auto other = others.find(std::string(metric));
  return other != others.end() ? other->second : std::span<const double>();
}

RunRecord make_record(const RunSummary& summary, Timeline timeline, const Snapshot& last) {
  RunRecord record{
      .figures = summary.figures,
      .calibration = summary.calibration,
      .timeline = std::move(timeline),
      .maps = {last.truth, last.field.mean, summary.segments.agent_rmse_kmh, summary.visits}};
  for (const Figure& phase : summary.seconds) {
    record.figures.push_back({"seconds." + phase.name, phase.value});
  }
  return record;
}

std::string record_json(const RunRecord& record) {
  Json json{{"error", record.error},
            {"bad_input", record.bad_input},
            {"figures", Json::object()},
            {"calibration", record.calibration},
            {"truth", record.maps.truth_kmh},
            {"mean", record.maps.mean_kmh},
            {"segment_rmse", record.maps.rmse_kmh},
            {"visits", record.maps.visits}};
  for (const auto& [name, series] : kSeries) json[name] = record.timeline.*series;
  for (const MapFilm::Frame& frame : record.maps.film.frames)
    json["film"].push_back(
        {frame.clock, frame.mapped, frame.truth, frame.sensors, frame.closed, frame.incidents});
  json["others"] = record.timeline.others;
  for (const Figure& figure : record.figures) json["figures"][figure.name] = figure.value;
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::optional<RunRecord> parse_record(const std::string& text) try {
  const Json json = Json::parse(text);
  RunRecord record{.error = json.at("error"), .bad_input = json.at("bad_input")};
  for (const auto& item : json.at("figures").items()) {
    record.figures.push_back({item.key(), number(item.value())});
  }
  for (const Json& pair : json.at("calibration")) {
    record.calibration.emplace_back(number(pair.at(0)), number(pair.at(1)));
  }
  for (const auto& [name, series] : kSeries) {
    record.timeline.*series = numbers(json.value(name, Json::array()));
  }
  const Json others = json.value("others", Json::object());
  for (const auto& item : others.items())
    record.timeline.others[item.key()] = numbers(item.value());
  record.maps = {numbers(json.at("truth")), numbers(json.at("mean")),
                 numbers(json.at("segment_rmse")), numbers(json.at("visits"))};
  for (const Json& frame : json.value("film", Json::array())) {
    MapFilm::Frame& kept = record.maps.film.frames.emplace_back();
    frame.at(0).get_to(kept.clock);
    frame.at(1).get_to(kept.mapped);
    frame.at(2).get_to(kept.truth);
    frame.at(3).get_to(kept.sensors);
    frame.at(4).get_to(kept.closed);
    frame.at(5).get_to(kept.incidents);
    const std::size_t segments = record.maps.mean_kmh.size();
    const auto is_beyond = [&](SegmentIndex s) { return s >= segments; };
    if (kept.mapped.size() != segments || kept.truth.size() != segments ||
        std::ranges::any_of(kept.closed, is_beyond) ||
        std::ranges::any_of(kept.incidents, is_beyond))
      return std::nullopt;
  }
  return record;
} catch (const Json::exception&) {
  return std::nullopt;
}

}  // namespace roadsense
