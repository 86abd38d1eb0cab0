#include "sim/playback/replay_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/iostreams/copy.hpp>
#include <boost/iostreams/device/back_inserter.hpp>
#include <boost/iostreams/filter/gzip.hpp>
#include <boost/iostreams/filtering_stream.hpp>
#include <cmath>
#include <fstream>
#include <nlohmann/json.hpp>

#include "sim/metrics/metric.hpp"

namespace roadsense {
namespace {

using Json = nlohmann::json;
namespace streams = boost::iostreams;

void require(bool holds, const char* what) {
  if (!holds) throw std::runtime_error(what);
}

double within(const Json& number, double least, double most) {
  const double value = number;
  require(value >= least && value <= most, "a number is out of range");
  return value;
}

double positive(const Json& number) { return within(number, 1e-9, 1e12); }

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

double finite(const Json& number) { return within(number, -1e12, 1e12); }

template <typename Kind>
Kind kind_among(const Json& number, std::size_t kinds) {
  return static_cast<Kind>(static_cast<int>(within(number, 0, static_cast<double>(kinds - 1))));
}

std::shared_ptr<const Basemap> decode_basemap(const Json& json) {
  const auto basemap = std::make_shared<Basemap>(Basemap{.credit = json.at("credit")});
  for (const Json& item : json.at("features")) {
    Basemap::Feature feature{
        kind_among<Basemap::Kind>(item.at(0), Basemap::kKinds), {}, within(item.at(1), 0, 1000)};
    for (const Json& steps : item.at(2)) {
      require(steps.size() >= 4, "a line is too short");
      Basemap::Line& line = feature.lines.emplace_back();
      Point at;
      for (std::size_t i = 1; i < steps.size(); i += 2) {
        at = {at.x + finite(steps.at(i - 1)), at.y + finite(steps.at(i))};
        line.push_back({at.x / 10, at.y / 10});
      }
    }
    basemap->features.push_back(std::move(feature));
  }
  for (const Json& item : json.at("places"))
    basemap->places.push_back(
        {item.at(0), {finite(item.at(1)) / 10, finite(item.at(2)) / 10}, item.at(3)});
  return basemap;
}

std::vector<SensorGroup> decode_groups(const Json& json) {
  std::vector<SensorGroup> groups;
  for (const Json& item : json)
    groups.push_back({item.at(0), kind_among<SensorKind>(item.at(1), kSensorNouns.size())});
  return groups;
}

SceneInfo decode_scene_info(const Json& json) {
  const auto network = std::make_shared<const Network>(decode_network(json));
  return {
      .name = json.at("name"),
      .network = network,
      .free_flow_kmh = from_tenths(json.at("free_flow"), network->size()),
      .support = indices(json.at("support"), network->size()),
      .start = {json.at("start_s"), json.at("dated")},
      .step_s = positive(json.at("step_s")),
      .sd_top_kmh = positive(json.at("sd_top_kmh")),
      .error_top_kmh = positive(json.at("error_top_kmh")),
      .age_top_min = positive(json.at("age_top_min")),
      .caveat = json.value("caveat", json.value("made_up", false) ? TrafficOptions().caveat() : ""),
      .stations = indices(json.value("stations", Json::array()), network->size()),
      .groups = decode_groups(json.value("groups", Json::array())),
      .volume_top_vph = positive(json.value("volume_top_vph", Json(SceneInfo().volume_top_vph))),
      .basemap = json.contains("basemap") ? decode_basemap(json["basemap"]) : nullptr};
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

StepTraffic decode_traffic(const Json& json, std::size_t segments) {
  StepTraffic traffic{.incidents = indices(json.at("incidents"), segments)};
  if (const Json& volume = json.at("volume"); !volume.empty())
    traffic.volume_vph = from_tenths(volume, segments);
  for (double& volume : traffic.volume_vph) volume *= 10;
  const auto seconds = [](const Json& halves) {
    return halves.is_null() ? HUGE_VALF : static_cast<float>(finite(halves) / 2);
  };
  SegmentIndex s = 0;
  const auto advance = [&](const Json& by) {
    return s += static_cast<SegmentIndex>(within(by, 0, static_cast<double>(segments - 1 - s)));
  };
  const Json& stays = json.at("stays");
  for (std::size_t i = 0; i < stays.size(); i += 5) {
    const auto entered_s = static_cast<float>(finite(stays.at(i + 2)) / 2);
    traffic.view.stays.push_back({advance(stays.at(i)), stays.at(i + 1), entered_s,
                                  entered_s + seconds(stays.at(i + 3)), seconds(stays.at(i + 4))});
  }
  s = 0;
  const Json& greens = json.at("greens");
  for (std::size_t i = 0; i < greens.size(); i += 3)
    traffic.view.greens.push_back(
        {advance(greens.at(i)), seconds(greens.at(i + 1)), seconds(greens.at(i + 2))});
  return traffic;
}

OwnMap decode_own_map(const Json& json, std::size_t segments, const OwnMap* last) {
  if (last == nullptr || json.contains("mean")) {
    return {{from_tenths(json.at("mean"), segments), from_tenths(json.at("sd"), segments)},
            from_tenths(json.at("last_heard"), segments, -kForever)};
  }
  OwnMap map = *last;
  const Json& changes = json.at("heard_otherwise");
  for (std::size_t i = 0; i < changes.size(); i += 2) {
    const Json& tenths = changes.at(i + 1);
    map.last_heard_s.at(changes.at(i)) = tenths.is_null() ? -kForever : finite(tenths) / 10;
  }
  return map;
}

Frame decode_frame(const Json& json, std::size_t segments, const std::deque<Frame>& earlier) {
  const auto snapshot = std::make_shared<Snapshot>(decode_snapshot(json, segments));
  snapshot->mean_age_s = json.contains("mean_age") ? from_tenths(json["mean_age"], segments)
                                                   : mean_age_of_visits(*snapshot, earlier);
  Frame frame{snapshot};
  if (json.contains("stays"))
    frame.traffic = std::make_shared<const StepTraffic>(decode_traffic(json, segments));
  if (!json.contains("own_maps")) return frame;
  std::shared_ptr<const OwnMap> map;
  for (const Json& item : json["own_maps"]) {
    map = std::make_shared<const OwnMap>(decode_own_map(item, segments, map.get()));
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

Replay read_replay(const std::filesystem::path& file) {
  std::ifstream stream(file, std::ios::binary);
  if (!stream) throw InputError(file, 0, "cannot be opened");
  int version = 0;
  try {
    const Json json = Json::from_cbor(unpacked(stream));
    require(json.at("format") == kReplayFormat, "it is of another format");
    version = json.at("version");
    if (version <= kReplayVersion) return decode_replay(json);
  } catch (const std::exception& fault) {
    throw InputError(file, 0, fmt::format("is damaged, or no replay ({})", fault.what()));
  }
  throw InputError(file, 0,
                   fmt::format("has format version {}, and this release reads up to {}: use a "
                               "newer roadsense",
                               version, kReplayVersion));
}

}  // namespace roadsense
