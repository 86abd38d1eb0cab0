// The blocks that say where the data is and how to model it.
#include <fmt/core.h>

#include <algorithm>

#include "sim/scenario/blocks.hpp"
#include "sim/scenario/limits.hpp"
#include "sim/scenario/names.hpp"

namespace roadsense::block {
namespace {

constexpr Range kAnyNumber{Dimension::none, std::numeric_limits<double>::lowest()};

GeneratedCity generated_city(const Entry& entry) {
  GeneratedCity city;
  entry.block([&](Block& keys) {
    if (const auto e = keys["kind"]) e->choice(spelling::Names<1>{"city"});
    if (const auto e = keys["segments"]) city.segments = e->count(1, limit::kGeneratedSegments);
    if (const auto e = keys["seed"]) city.seed = e->count();
  });
  return city;
}

std::array<double, 4> bounding_box(const Entry& entry) {
  const std::vector<Entry> sides = entry.items();
  std::array<double, 4> box{};
  if (sides.size() != box.size()) throw entry.error("expected [west, south, east, north]");
  for (std::size_t i = 0; i < box.size(); ++i) box[i] = sides[i].quantity(kAnyNumber);
  if (box[0] >= box[2] || box[1] >= box[3]) {
    throw entry.error("expected [west, south, east, north], with west < east and south < north");
  }
  return box;
}

void check_one_form(const NetworkOptions& options, const Entry& entry) {
  const bool tables = !options.segments.empty() || !options.links.empty();
  if (int{tables} + int{!options.file.empty()} + int{options.generate.has_value()} != 1) {
    throw entry.error("give exactly one of 'file', 'segments' with 'links', or 'generate'");
  }
  if (tables && (options.segments.empty() || options.links.empty())) {
    throw entry.error("'segments' and 'links' go together");
  }
}

ColumnNames column_names(const Entry& entry) {
  ColumnNames names;
  entry.block([&](Block& keys) {
    if (const auto e = keys["time"]) names.time = e->text();
    if (const auto e = keys["segment"]) names.segment = e->text();
    if (const auto e = keys["speed"]) names.speed = e->text();
    if (const auto e = keys["agent"]) names.agent = e->text();
  });
  return names;
}

TableOptions table_keys(Block& keys) {
  TableOptions table;
  if (const auto e = keys["unit"]) table.unit_kmh = e->unit(Dimension::speed);
  if (const auto e = keys["columns"]) table.columns = column_names(*e);
  if (const auto e = keys["missing"]) table.missing = e->quantity(kAnyNumber);
  if (const auto e = keys["date_order"]) {
    table.date_order = static_cast<DateOrder>(e->choice(spelling::kDateOrders));
  }
  if (const auto e = keys["timezone"]) table.timezone = e->zone();
  if (const auto e = keys["snap"]) table.snap_m = e->quantity(kLength);
  return table;
}

SpeedFile speed_file_keys(Block& keys) {
  SpeedFile source;
  if (const auto e = keys["file"]) source.file = e->path();
  source.table = table_keys(keys);
  if (const auto e = keys["start"]) source.start = e->instant();
  if (const auto e = keys["interval"]) source.interval_s = e->quantity(kDuration);
  if (const auto e = keys["locations"]) source.locations = e->path();
  return source;
}

void read_history(const Entry& entry, ModelOptions& options) {
  if (entry.value().kind == Value::Kind::scalar) {
    options.history_from_traffic = entry.flag();
    return;
  }
  entry.block([&](Block& keys) { options.history = speed_file_keys(keys); });
  if (options.history->file.empty()) throw entry.error("needs a 'file'");
}

void read_support(const Entry& entry, ModelOptions& options) {
  if (entry.value().kind != Value::Kind::list) {
    options.support = std::size_t{entry.count(1, limit::kSupport)};
    return;
  }
  std::vector<SegmentName> segments;
  for (const Entry& item : entry.items()) segments.push_back(item.segment());
  if (segments.empty() || segments.size() > limit::kSupport) {
    throw entry.error(fmt::format("must list 1 to {} segments", limit::kSupport));
  }
  options.support = std::move(segments);
}

}  // namespace

NetworkOptions network(const Entry& entry) {
  NetworkOptions options;
  entry.block([&](Block& keys) {
    if (const auto e = keys["file"]) options.file = e->path();
    if (const auto e = keys["segments"]) options.segments = e->path();
    if (const auto e = keys["links"]) options.links = e->path();
    if (const auto e = keys["generate"]) options.generate = generated_city(*e);
    if (const auto e = keys["bbox"]) options.bbox = bounding_box(*e);
    if (const auto e = keys["classes"]) {
      for (const Entry& item : e->items()) {
        options.classes.push_back(static_cast<RoadClass>(item.choice(spelling::kRoadClasses)));
      }
    }
    if (const auto e = keys["length_unit"]) options.length_unit_m = e->unit(Dimension::length);
    if (const auto e = keys["coordinate_unit"]) {
      options.coordinate_unit_m = e->unit(Dimension::length);
    }
    if (const auto e = keys["reduce_links"]) options.reduce_links = e->flag();
  });
  check_one_form(options, entry);
  return options;
}

TrafficOptions traffic(const Entry& entry) {
  TrafficOptions options;
  SpeedFile source;
  entry.block([&](Block& keys) {
    source = speed_file_keys(keys);
    if (const auto e = keys["freeze"]) options.freeze = e->flag();
    if (const auto e = keys["covered_only"]) options.covered_only = e->flag();
    if (const auto e = keys["incident_rate"]) {
      options.incident_rate = e->quantity({Dimension::none, 0, 1000});
      if (!source.file.empty()) throw e->error("applies to generated traffic only");
    }
  });
  if (!source.file.empty()) {
    options.recorded = source;
  } else if (source != SpeedFile{}) {
    throw entry.error("says how to read a file, but has no 'file'");
  }
  return options;
}

TableOptions probes(const Entry& entry) {
  TableOptions options;
  entry.block([&](Block& keys) { options = table_keys(keys); });
  return options;
}

ModelOptions model(const Entry& entry) {
  ModelOptions options;
  options.origin = entry.value().origin;
  entry.block([&](Block& keys) {
    if (const auto e = keys["history"]) read_history(*e, options);
    if (const auto e = keys["file"]) options.file = e->path();
    if (const auto e = keys["kernel"]) {
      options.kernel = static_cast<KernelKind>(e->choice(spelling::kKernels));
    }
    if (const auto e = keys["mean"]) options.mean_kmh = e->quantity(kSpeed);
    if (const auto e = keys["signal_sd"]) options.signal_sd_kmh = e->quantity(kSpeed);
    if (const auto e = keys["local_sd"]) options.local_sd_kmh = e->quantity(kSpeed);
    if (const auto e = keys["flicker_sd"]) options.flicker_sd_kmh = e->quantity(kSpeed);
    if (const auto e = keys["noise_sd"]) options.noise_sd_kmh = e->quantity(kSpeed);
    if (const auto e = keys["length_scale"]) options.length_scale_m = e->quantity(kLength);
    if (const auto e = keys["memory"]) {
      options.memory_s = e->quantity({Dimension::time, 0.001, kDecadeSeconds, spelling::kForever});
    }
    if (const auto e = keys["window"]) options.window = e->count(1, limit::kWindow);
    if (const auto e = keys["support"]) read_support(*e, options);
    if (const auto e = keys["exact"]) options.exact = e->flag();
  });
  return options;
}

}  // namespace roadsense::block
