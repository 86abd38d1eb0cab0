#include "sim/io/speeds/speed_collector.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "sim/io/text/text.hpp"

namespace roadsense {
namespace {

template <typename T>
void sort_distinct(std::vector<T>& values) {
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

template <typename T>
std::uint32_t rank_in(const std::vector<T>& sorted, T value) {
  return static_cast<std::uint32_t>(std::ranges::lower_bound(sorted, value) - sorted.begin());
}

/// In the order of `row_of` its rows. Counts the rows whose different speeds it averages.
SpeedSeries in_time_order(const SpeedSeries& read, const std::vector<std::uint32_t>& row_of,
                          std::size_t& averaged) {
  std::vector<SpeedSeries::Value> values = read.values();
  for (SpeedSeries::Value& value : values) value.row = row_of[value.row];
  std::ranges::sort(values, {}, [](const auto& value) { return std::pair(value.row, value.kmh); });
  SpeedSeries series;
  for (auto first = values.begin(); first != values.end();) {
    auto end = first;
    double sum = 0;
    for (; end != values.end() && end->row == first->row; ++end) sum += end->kmh;
    series.append({first->row, static_cast<float>(sum / static_cast<double>(end - first))});
    averaged += first->kmh != end[-1].kmh ? 1 : 0;
    first = end;
  }
  return series;
}

}  // namespace

SpeedCollector::SpeedCollector(const SpeedFile& source, const RoadMap& map, const Warn& warn)
    : source_(source), map_(map), warn_(warn) {
  if (!source.locations.empty())
    locations_ = read_locations(source.locations, source.table, map, warn);
}

std::optional<Cover> SpeedCollector::cover_of(const std::string& id) const {
  if (source_.locations.empty()) {
    const std::optional<SegmentIndex> segment = segments_.find(id);
    return segment ? std::optional(Cover{{*segment}}) : std::nullopt;
  }
  const std::optional<std::size_t> place = locations_.ids.find(id);
  return place ? std::optional(locations_.covers[*place]) : std::nullopt;
}

bool SpeedCollector::knows(const std::string& id) const { return cover_of(id).has_value(); }

Column SpeedCollector::column_of(const std::string& id, PlaceColumns* places) {
  if (const auto known = columns_.find(id); known != columns_.end()) return known->second;
  std::optional<Cover> cover = places != nullptr ? places->read() : cover_of(id);
  Column& column = columns_[id];
  if (cover && !cover->empty()) {
    column = covers_.size();
    const std::optional<std::size_t> listed = locations_.ids.find(id);
    lengths_m_.push_back(places != nullptr ? places->length_m()
                         : listed          ? locations_.lengths_m[*listed]
                                           : covered_length_m(*cover, map_.network));
    covers_.push_back(std::move(*cover));
    series_.emplace_back();
  } else if (!cover &&
             !std::binary_search(map_.left_out_ids.begin(), map_.left_out_ids.end(), id)) {
    unknown_ids_.push_back(id);
  }
  return column;
}

/// A segment and its copies are one road, and have one speed.
void SpeedCollector::extend_covers_to_copies() {
  std::unordered_map<SegmentIndex, SegmentIndex> original_of;
  std::unordered_map<SegmentIndex, std::vector<SegmentIndex>> copies_of;
  for (const auto& [copy_id, original_id] : map_.copies) {
    const std::optional<SegmentIndex> copy = map_.network.find(copy_id);
    const std::optional<SegmentIndex> original = map_.network.find(original_id);
    if (!copy || !original) continue;
    original_of[*copy] = *original;
    copies_of[*original].push_back(*copy);
  }
  for (Cover& cover : covers_) {
    Cover copies;
    for (CoveredSegment& part : cover) {
      if (original_of.contains(part.segment)) part.segment = original_of[part.segment];
      if (!copies_of.contains(part.segment)) continue;
      for (const SegmentIndex copy : copies_of[part.segment]) copies.push_back({copy, part.share});
    }
    cover.insert(cover.end(), copies.begin(), copies.end());
  }
}

void SpeedCollector::add(std::size_t row, std::size_t column, double speed_kmh) {
  if (std::isnan(speed_kmh)) return;
  if (++count_ > input_limit::kSpeeds)
    throw InputError(fmt::format("holds more than the limit of {} speeds", input_limit::kSpeeds));
  series_[column].append({static_cast<std::uint32_t>(row), static_cast<float>(speed_kmh)});
}

void SpeedCollector::report_unknown_ids() const {
  const bool by_detector = !source_.locations.empty();
  const std::string target =
      by_detector ? "detector of " + source_.locations.filename().string() : std::string("segment");
  if (covers_.empty() && unknown_ids_.empty()) {
    throw InputError(source_.file, 0, "holds no speeds for the segments of this network");
  }
  if (covers_.empty()) {
    throw InputError(
        source_.file, 0,
        fmt::format("none of its ids, such as {}, names a {}{}", in_quotes(unknown_ids_.front()),
                    target,
                    by_detector ? ""
                                : ", such as " + in_quotes(map_.network.segment(0).id) +
                                      "; place detectors with locations, or name a long table's "
                                      "columns with columns"));
  }
  if (unknown_ids_.empty()) return;
  warn_(fmt::format("{}: left out {} of {} ids, such as {}, for naming no {}",
                    source_.file.string(), unknown_ids_.size(), columns_.size(),
                    in_quotes(unknown_ids_.front()), target));
}

SpeedTable SpeedCollector::finish(const Times& times, bool gaps_are_empty_roads) {
  report_unknown_ids();
  extend_covers_to_copies();
  SpeedTable table{
      .times_s = times.seconds, .dated = times.dated, .gaps_are_empty_roads = gaps_are_empty_roads};
  for (std::size_t column = 0; column < covers_.size(); ++column) {
    if (series_[column].empty() && !gaps_are_empty_roads) continue;
    for (const CoveredSegment& part : covers_[column]) table.segments.push_back(part.segment);
  }
  sort_distinct(table.times_s);
  sort_distinct(table.segments);
  std::vector<std::uint32_t> row_of;
  row_of.reserve(times.seconds.size());
  for (const double time_s : times.seconds) row_of.push_back(rank_in(table.times_s, time_s));

  std::size_t averaged = 0;
  for (std::size_t column = 0; column < covers_.size(); ++column) {
    if (series_[column].empty()) continue;
    Detector& detector = table.detectors.emplace_back();
    detector.series = in_time_order(std::exchange(series_[column], {}), row_of, averaged);
    for (const auto& [segment, share] : covers_[column])
      detector.columns.push_back({rank_in(table.segments, segment), share});
  }
  // In the network's order, so that the order of the file's columns makes no difference.
  std::ranges::stable_sort(table.detectors, {},
                           [](const Detector& one) { return one.columns.front().index; });
  if (averaged > 0) {
    warn_(
        fmt::format("{}: different speeds for one segment and time were averaged in {}; if the "
                    "time is split over columns, list them in columns.time",
                    source_.file.string(), counted(averaged, "place")));
  }
  return table;
}

}  // namespace roadsense
