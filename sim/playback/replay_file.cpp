#include "sim/playback/replay_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <boost/iostreams/copy.hpp>
#include <boost/iostreams/device/back_inserter.hpp>
#include <boost/iostreams/filter/gzip.hpp>
#include <boost/iostreams/filtering_stream.hpp>
#include <cmath>
#include <fstream>
#include <nlohmann/json.hpp>

#include "sim/io/output/staged_output.hpp"
#include "sim/metrics/metric.hpp"

namespace roadsense {
namespace {

using Json = nlohmann::json;
namespace streams = boost::iostreams;

constexpr const char* kFormat = "roadsense-replay";
constexpr int kVersion = 1;
/// Own maps are kept for this many agents, or for fewer so that they stay within so many values.
constexpr std::size_t kMostOwnMaps = 12;
constexpr std::size_t kMostOwnValues = 16'000;

void require(bool holds, const char* what) {
  if (!holds) throw std::runtime_error(what);
}

double within(const Json& number, double least, double most) {
  const double value = number;
  require(value >= least && value <= most, "a number is out of range");
  return value;
}

double positive(const Json& number) { return within(number, 1e-9, 1e12); }

/// Tenths as whole numbers take a third of the room of doubles. Null is what is not finite.
Json to_tenths(const std::vector<double>& values) {
  Json::array_t tenths;
  tenths.reserve(values.size());
  for (const double value : values) {
    tenths.push_back(std::isfinite(value) ? Json(std::llround(10 * value)) : Json());
  }
  return tenths;
}

std::vector<double> from_tenths(const Json& tenths, std::size_t count, double absent = NAN) {
  require(tenths.size() == count, "a list has the wrong length");
  std::vector<double> values;
  values.reserve(count);
  for (const Json& value : tenths) {
    values.push_back(value.is_null() ? absent : value.get<double>() / 10);
  }
  return values;
}

std::vector<std::uint32_t> indices(const Json& list, std::size_t count) {
  auto values = list.get<std::vector<std::uint32_t>>();
  for (const std::uint32_t value : values) require(value < count, "an index is out of range");
  return values;
}

Json encode(const Network& network) {
  Json segments = Json::array();
  for (const Segment& segment : network.segments()) {
    std::vector<double> shape;
    for (const Point point : segment.shape) shape.insert(shape.end(), {point.x, point.y});
    segments.push_back(
        {segment.id, segment.name, segment.road_class, segment.lanes, to_tenths(shape)});
  }
  // Links give their roads to one-point segments; the others have shapes.
  Json links = Json::array();
  for (const Link& link : network.links()) {
    if (network.segment(link.from).shape.size() > 1 && network.segment(link.to).shape.size() > 1) {
      continue;
    }
    links.push_back({link.from, link.to, link.length_m});
  }
  return {{"segments", std::move(segments)}, {"links", std::move(links)}};
}

Network decode_network(const Json& json) {
  std::vector<Segment> segments;
  for (const Json& item : json.at("segments")) {
    Segment segment{.id = item.at(0), .name = item.at(1), .lanes = item.at(3)};
    segment.road_class = std::min(item.at(2).get<RoadClass>(), RoadClass::unknown);
    const std::vector<double> shape = from_tenths(item.at(4), item.at(4).size(), 0);
    for (std::size_t i = 1; i < shape.size(); i += 2) {
      segment.shape.push_back({shape[i - 1], shape[i]});
    }
    segments.push_back(std::move(segment));
  }
  std::vector<Link> links;
  for (const Json& item : json.at("links")) links.push_back({item.at(0), item.at(1), item.at(2)});
  return {std::move(segments), std::move(links)};
}

Json encode(const SceneInfo& scene_info) {
  Json json = encode(*scene_info.network);
  json.update({{"format", kFormat},
               {"version", kVersion},
               {"name", scene_info.name},
               {"free_flow", to_tenths(scene_info.free_flow_kmh)},
               {"support", scene_info.support},
               {"start_s", scene_info.start.seconds},
               {"dated", scene_info.start.dated},
               {"step_s", scene_info.step_s},
               {"sd_top_kmh", scene_info.sd_top_kmh},
               {"error_top_kmh", scene_info.error_top_kmh},
               {"age_top_min", scene_info.age_top_min},
               {"made_up", !scene_info.caveat.empty()},
{"caveat", scene_info.caveat},
               {"stations", scene_info.stations}});
  return json;
}

SceneInfo decode_scene_info(const Json& json) {
  const auto network = std::make_shared<const Network>(decode_network(json));
  return {.name = json.at("name"),
          .network = network,
          .free_flow_kmh = from_tenths(json.at("free_flow"), network->size()),
          .support = indices(json.at("support"), network->size()),
          .start = {json.at("start_s"), json.at("dated")},
          .step_s = positive(json.at("step_s")),
          .sd_top_kmh = positive(json.at("sd_top_kmh")),
          .error_top_kmh = positive(json.at("error_top_kmh")),
          .age_top_min = positive(json.at("age_top_min")),
          .caveat = json.value("caveat", json.value("made_up", false) ? TrafficOptions().caveat() : ""),
          .stations = indices(json.value("stations", Json::array()), network->size())};
}

Json encode(const Snapshot& snapshot) {
  const auto share = [](double value) { return std::clamp(static_cast<float>(value), 0.0F, 1.0F); };
  Json agents = Json::array();
  for (const AgentState& a : snapshot.agents) {
    agents.push_back({a.alive, a.fleet_group, a.coordinator, a.path, share(a.start_share),
                      share(a.end_share), a.walk});
  }
  std::vector<AgentId> radio;
  for (const auto& link : snapshot.radio_links)
    radio.insert(radio.end(), {link.first, link.second});
  Json json{{"step", snapshot.step},
            {"time_s", snapshot.time_s},
            {"closed", snapshot.closed},
            {"radio", radio},
            {"bytes_sent", snapshot.bytes_sent}};
  for (const Figure& score : snapshot.scores) json.emplace(score.name, score.value);
  json["agents"] = std::move(agents);
  json["mean"] = to_tenths(snapshot.field.mean);
  json["sd"] = to_tenths(snapshot.field.sd);
  json["truth"] = to_tenths(snapshot.truth);
  json["last_visit"] = to_tenths(snapshot.last_visit_s);
  json["mean_age"] = to_tenths(snapshot.mean_age_s);
  return json;
}

Json encode_own_maps(const Simulation& simulation) {
  const Snapshot& snapshot = simulation.snapshot();
  std::size_t wanted =
      std::clamp<std::size_t>(kMostOwnValues / snapshot.truth.size(), 1, kMostOwnMaps);
  Json maps = Json::array();
  for (const AgentState& agent : snapshot.agents) {
    if (!agent.alive) continue;
    const OwnMap own = simulation.own_map(agent.id);
    Json map{{"mean", to_tenths(own.field.mean)},
             {"sd", to_tenths(own.field.sd)},
             {"last_heard", to_tenths(own.last_heard_s)}};
    const auto same = [&](const char* key) { return map[key] == maps.back()[key]; };
    if (maps.empty() || !same("mean") || !same("sd") || !same("last_heard")) {
      maps.push_back(std::move(map));
    }
    maps.back()["agents"].push_back(agent.id);
    if (--wanted == 0) break;
  }
  return maps;
}

/// For a replay that lacks it, the mean age of each road's last visit over the steps that it holds.
std::vector<double> mean_age_of_visits(const Snapshot& snapshot, const std::deque<Frame>& earlier) {
  std::vector<double> ages(snapshot.last_visit_s.size(), NAN);
  const auto count = static_cast<double>(earlier.size());
  for (std::size_t s = 0; s < ages.size(); ++s) {
    if (std::isinf(snapshot.last_visit_s[s])) continue;
    double before = earlier.empty() ? 0 : earlier.back().snapshot->mean_age_s[s];
    if (std::isnan(before)) before = earlier.back().snapshot->time_s / 2;
    ages[s] = (count * before + snapshot.time_s - snapshot.last_visit_s[s]) / (count + 1);
  }
  return ages;
}

Snapshot decode_snapshot(const Json& json, std::size_t segments) {
  Snapshot snapshot{
      .step = json.at("step"),
      .time_s = json.at("time_s"),
      .field = {from_tenths(json.at("mean"), segments), from_tenths(json.at("sd"), segments)},
      .truth = from_tenths(json.at("truth"), segments),
      .last_visit_s = from_tenths(json.at("last_visit"), segments, -kForever),
      .closed = indices(json.at("closed"), segments),
      .bytes_sent = json.at("bytes_sent")};
  for (const Metric& metric : known_metrics()) {
    if (metric.scope == Metric::Scope::step && json.contains(metric.name)) {
      snapshot.scores.push_back({metric.name, json.at(metric.name)});
    }
  }
  const Json& agents = json.at("agents");
  for (const Json& a : agents) {
    snapshot.agents.push_back({static_cast<AgentId>(snapshot.agents.size()), a.at(0), a.at(1),
                               a.at(2), indices(a.at(3), segments), within(a.at(4), 0, 1),
                               within(a.at(5), 0, 1), indices(a.at(6), segments)});
    require(snapshot.agents.back().coordinator < agents.size(), "a coordinator is no agent");
  }
  const std::vector<AgentId> radio = indices(json.at("radio"), agents.size());
  for (std::size_t i = 1; i < radio.size(); i += 2) {
    snapshot.radio_links.emplace_back(radio[i - 1], radio[i]);
  }
  return snapshot;
}

Frame decode_frame(const Json& json, std::size_t segments, const std::deque<Frame>& earlier) {
  const auto snapshot = std::make_shared<Snapshot>(decode_snapshot(json, segments));
  snapshot->mean_age_s = json.contains("mean_age") ? from_tenths(json["mean_age"], segments)
                                                   : mean_age_of_visits(*snapshot, earlier);
  Frame frame{snapshot};
  if (!json.contains("own_maps")) return frame;
  for (const Json& item : json["own_maps"]) {
    const auto map = std::make_shared<const OwnMap>(
        OwnMap{{from_tenths(item.at("mean"), segments), from_tenths(item.at("sd"), segments)},
               from_tenths(item.at("last_heard"), segments, -kForever)});
    for (const AgentId id : indices(item.at("agents"), snapshot->agents.size())) {
      frame.own_maps[id] = map;
    }
  }
  return frame;
}

/// Unpacks all of the file before any is parsed, so that gzip's checksum finds damage first.
std::string unpacked(std::istream& file) {
  streams::filtering_istreambuf source;
  source.push(streams::gzip_decompressor());
  source.push(file);
  std::string bytes;
  streams::copy(source, streams::back_inserter(bytes));
  return bytes;
}

Replay decode_replay(const Json& json) {
  Replay replay{decode_scene_info(json), FrameHistory()};
  for (const Json& bytes : json.at("steps")) {
    const auto& frames = replay.history.frames();
    Frame frame = decode_frame(Json::from_cbor(bytes.get_binary()),
                               replay.scene_info.network->size(), frames);
    require(frames.empty() || frames.back().step() < frame.step(), "steps are out of order");
    replay.history.add(std::move(frame));
  }
  require(!replay.history.frames().empty(), "it has no steps");
  return replay;
}

}  // namespace

void ReplayWriter::on_step(const Simulation& simulation) {
  const Snapshot& snapshot = simulation.snapshot();
  const bool is_last = simulation.finished();
  if (snapshot.step % stride_ != 0 && !is_last) return;
  Json json = encode(snapshot);
  json["own_maps"] = encode_own_maps(simulation);
  steps_.push_back({snapshot.step, Json::to_cbor(json)});
  steps_.back().bytes.shrink_to_fit();
  bytes_ += steps_.back().bytes.size();
  if (snapshot.step == 0)
    stride_ = std::bit_ceil(1 + simulation.planned_steps() * bytes_ / budget_);
  while (bytes_ > budget_ && steps_.size() > 2) {
    stride_ *= 2;
    std::erase_if(steps_, [&](const Encoded& kept) {
      return kept.step % stride_ != 0 && !(is_last && kept.step == snapshot.step);
    });
    bytes_ = 0;
    for (const Encoded& kept : steps_) bytes_ += kept.bytes.size();
  }
}

std::string ReplayWriter::bytes() const {
  Json json = encode(scene_info_);
  for (const Encoded& step : steps_) json["steps"].push_back(Json::binary(step.bytes));
  std::string cbor;
  Json::to_cbor(json, cbor);

  std::string packed;
  streams::filtering_ostreambuf sink;
  sink.push(streams::gzip_compressor(streams::gzip::best_speed));
  sink.push(streams::back_inserter(packed));
  streams::copy(streams::array_source(cbor.data(), cbor.size()), sink);
  return packed;
}

Replay read_replay(const std::filesystem::path& file) {
  std::ifstream stream(file, std::ios::binary);
  if (!stream) throw InputError(file, 0, "cannot be opened");
  int version = 0;
  try {
    const Json json = Json::from_cbor(unpacked(stream));
    require(json.at("format") == kFormat, "it is of another format");
    version = json.at("version");
    if (version <= kVersion) return decode_replay(json);
  } catch (const std::exception& fault) {
    throw InputError(file, 0, fmt::format("is damaged, or no replay ({})", fault.what()));
  }
  throw InputError(file, 0,
                   fmt::format("has format version {}, and this release reads up to {}: use a "
                               "newer roadsense",
                               version, kVersion));
}

}  // namespace roadsense
