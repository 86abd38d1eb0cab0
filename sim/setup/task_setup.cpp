#include "sim/setup/task_setup.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "core/base/step_time.hpp"
#include "core/model/history/history.hpp"
#include "sim/io/geo/segment_finder.hpp"
#include "sim/io/table/columns.hpp"
#include "sim/setup/history_overlap.hpp"

namespace roadsense {
namespace {

constexpr std::string_view kSegmentColumns = "id osm_id";
constexpr std::string_view kWeightColumns =
    "weight weights volume volumes traffic_volume aadt adt flow count vehicles importance";

std::size_t weight_column_of(const Table& table, const std::string& chosen, std::size_t segment) {
  if (const Column found = choose_column(table, chosen, kWeightColumns)) return *found;
  if (table.header().size() == 2) return 1 - segment;
  throw no_such_column(table, "weight", "name it with task.weights.column");
}

/// The rows of one segment, such as hourly counts, are averaged.
std::map<SegmentIndex, double> read_weights(const WeightOptions& options, const RoadMap& map,
                                            const Warn& warn) {
  const std::string usual = fmt::format("{} {}", usual_names::kSegment, kSegmentColumns);
  std::vector<std::string> chosen{options.segment_column, options.weight_column};
  std::erase(chosen, "");
  Table table(
      options.file, [&](Cells cells) { return find_column(cells, usual).has_value(); }, chosen);
  const SegmentFinder segments(map);
  const Column segment = choose_column(table, options.segment_column, usual);
  if (!segment) throw no_such_column(table, "segment", "name it with task.weights.segment_column");
  const std::size_t column = weight_column_of(table, options.weight_column, *segment);

  std::map<SegmentIndex, double> weights;
  std::map<SegmentIndex, double> rows;
  std::vector<std::string> unknown;
  table.for_each_row(warn, [&] {
    const std::string id = table.id(*segment);
    const auto weight = table.optional_number(column);
    if (weight && *weight < 0) throw table.error(column, "is negative");
    if (const auto s = segments.find(id)) {
      if (weight) weights[*s] += (*weight - weights[*s]) / ++rows[*s];
    } else if (!std::ranges::binary_search(map.left_out_ids, id)) {
      unknown.push_back(id);
    }
  });
  if (weights.empty()) throw InputError(options.file, 0, "weighs no segment of the network");
  if (!unknown.empty()) {
    warn(fmt::format("{}: the network lacks the segment of {} of its rows, such as '{}'",
                     options.file.filename().string(), unknown.size(), unknown.front()));
  }
  return weights;
}

}  // namespace

std::vector<double> segment_weights(const WeightOptions& options, const RoadMap& map,
                                    const Warn& warn) {
  const Network& network = map.network;
  constexpr double kUnnamed = -1;
  std::vector<double> weights;
  weights.reserve(network.size());
  for (const Segment& segment : network.segments()) {
    weights.push_back(
        options.classes.at(static_cast<std::size_t>(segment.road_class)).value_or(kUnnamed));
  }
  const auto is_given = [](const std::optional<double>& weight) { return weight.has_value(); };
  if (std::ranges::any_of(options.classes, is_given) && std::ranges::max(weights) == kUnnamed) {
    warn("task.weights.classes: the network has no road of these classes");
  }
  // Counts are made on the busier roads, so one without a count is taken to be of the quietest.
  double least = options.file.empty() ? 1 : std::numeric_limits<double>::max();
  if (!options.file.empty()) {
    for (const auto& row : read_weights(options, map, warn)) {
      weights[row.first] = row.second;
      least = std::min(least, row.second);
    }
  }
  for (const auto& item : options.segments) weights[item.first.in(network)] = item.second;
  for (const SegmentName& name : options.listed) weights[name.in(network)] = options.listed_weight;

  const auto unnamed = std::ranges::count(weights, kUnnamed);
  if (unnamed > 0 && !options.file.empty() && !options.others) {
    warn(
        fmt::format("task.weights: {} of {} segments take the table's least weight, {:g}; "
                    "task.weights.default sets another",
                    unnamed, weights.size(), least));
  }
  std::ranges::replace(weights, kUnnamed, options.others.value_or(least));
  if (std::ranges::max(weights) == 0) throw options.origin.error("task.weights: all are 0");
  return weights;
}

std::vector<double> reading_chances(const Setup& setup, const SpeedTable* history) {
  const ModelOptions& model = setup.scenario.model;
  const bool has_history = model.history_from_traffic || !model.file.empty();
  std::vector<double> chances(setup.map->network.size(), 1);
  if (history == nullptr && (!setup.recorded || !has_history)) return chances;

  const SpeedTable& table = history != nullptr ? *history : *setup.recorded;
  const double ends_s =
      setup.recorded ? history_ends_s(table, setup.recorded.get(), setup.start) : kForever;
  const double duration_s = setup.scenario.time.duration_s.value_or(kDayS);
  std::vector<double> values(chances.size());
  double rows = 0;
  const std::vector<double> times_s = table.sample_times_s();
  for (std::size_t row = 0; row + 1 < times_s.size(); ++row) {
    if (times_s[row + 1] > ends_s) break;
    const double days = (times_s[row] - setup.start.seconds) / kDayS;
    if ((days - std::floor(days)) * kDayS > duration_s + 1e-3) continue;
    const std::vector<float> speeds_kmh = table.speeds_at(times_s[row]);
    bool any = false;
    for (std::size_t column = 0; column < table.segments.size(); ++column) {
      if (std::isnan(speeds_kmh[column])) continue;
      values[table.segments[column]] += 1;
      any = true;
    }
    // A row with no value at all is an outage, which says nothing of any road.
    rows += any ? 1 : 0;
  }
  for (std::size_t s = 0; s < chances.size(); ++s) chances[s] = (values[s] + 1) / (rows + 1);
  return chances;
}

}  // namespace roadsense
