#include "sim/playback/replay_file.hpp"

#include <algorithm>
#include <bit>
#include <boost/iostreams/device/back_inserter.hpp>
#include <boost/iostreams/filter/gzip.hpp>
#include <boost/iostreams/filtering_stream.hpp>
#include <utility>

#include "sim/playback/cbor_writer.hpp"

namespace roadsense {
namespace {

/// Own maps are kept for this many agents, or for fewer so that they stay within so many values.
constexpr std::size_t kMostOwnMaps = 12;
constexpr std::size_t kMostOwnValues = 16'000;
/// Tenths as whole numbers take a third of the room of doubles.
constexpr double kTenths = 10;

void encode(CborWriter& out, const Network& network) {
  out.key("segments").list(network.size());
  for (const Segment& segment : network.segments()) {
    out.list(5);
    out.text(segment.id);
    out.text(segment.name);
    out.count(static_cast<std::uint64_t>(segment.road_class));
    out.rounded(segment.lanes);
    out.list(2 * segment.shape.size());
    for (const Point point : segment.shape) {
      out.rounded(kTenths * point.x);
      out.rounded(kTenths * point.y);
    }
  }
  out.key("links").list(network.links().size());
  for (const Link& link : network.links()) {
    out.list(3);
    out.count(link.from);
    out.count(link.to);
    // Lengths give their roads to one-point segments; the others have shapes.
    const bool shaped =
        network.segment(link.from).shape.size() > 1 && network.segment(link.to).shape.size() > 1;
    shaped ? out.count(0) : out.number(link.length_m);
  }
}

void encode(CborWriter& out, const Basemap& basemap) {
  out.map();
  out.key("credit").text(basemap.credit);
  out.key("features").list(basemap.features.size());
  for (const Basemap::Feature& feature : basemap.features) {
    out.list(3);
    out.count(static_cast<std::uint64_t>(feature.kind));
    out.rounded(feature.width_m);
    out.list(feature.lines.size());
    for (const Basemap::Line& line : feature.lines) {
      out.list(2 * line.size());
      Point last;
      for (const Point point : line) {
        const Point next{std::round(kTenths * point.x), std::round(kTenths * point.y)};
        out.rounded(next.x - last.x);
        out.rounded(next.y - last.y);
        last = next;
      }
    }
  }
  out.key("places").list(basemap.places.size());
  for (const Basemap::Place& place : basemap.places) {
    out.list(4);
    out.text(place.name);
    for (const double value : {kTenths * place.at.x, kTenths * place.at.y, 1.0 * place.rank})
      out.rounded(value);
  }
  out.end();
}

void encode(CborWriter& out, const SceneInfo& scene_info) {
  out.key("format").text(kReplayFormat);
  out.key("version").count(kReplayVersion);
  out.key("name").text(scene_info.name);
  encode(out, *scene_info.network);
  out.key("free_flow").rounded(scene_info.free_flow_kmh, kTenths);
  out.key("support").counts(scene_info.support);
  out.key("start_s").number(scene_info.start.seconds);
  out.key("dated").flag(scene_info.start.dated);
  out.key("step_s").number(scene_info.step_s);
  out.key("sd_top_kmh").number(scene_info.sd_top_kmh);
  out.key("error_top_kmh").number(scene_info.error_top_kmh);
  out.key("age_top_min").number(scene_info.age_top_min);
  out.key("volume_top_vph").number(scene_info.volume_top_vph);
  out.key("made_up").flag(!scene_info.caveat.empty());
  out.key("caveat").text(scene_info.caveat);
  out.key("stations").counts(scene_info.stations);
  out.key("groups").list(scene_info.groups.size());
  for (const SensorGroup& group : scene_info.groups) {
    out.list(2);
    out.text(group.label);
    out.count(static_cast<std::uint64_t>(group.kind));
  }
  if (scene_info.basemap) encode(out.key("basemap"), *scene_info.basemap);
}

void encode(CborWriter& out, const Snapshot& snapshot) {
  out.key("step").count(snapshot.step);
  out.key("time_s").number(snapshot.time_s);
  out.key("closed").counts(snapshot.closed);
  out.key("bytes_sent").count(snapshot.bytes_sent);
  for (const Figure& score : snapshot.scores) out.key(score.name).number(score.value);
  out.key("radio").list(2 * snapshot.radio_links.size());
  for (const auto& [sender, receiver] : snapshot.radio_links) {
    out.count(sender);
    out.count(receiver);
  }
  out.key("agents").list(snapshot.agents.size());
  for (const AgentState& agent : snapshot.agents) {
    out.list(7);
    out.flag(agent.alive);
    out.count(agent.fleet_group);
    out.count(agent.coordinator);
    out.counts(agent.path);
    for (const double share : {agent.start_share, agent.end_share})
      out.number(std::clamp(static_cast<float>(share), 0.0F, 1.0F));
    out.counts(agent.walk);
  }
  out.key("mean").rounded(snapshot.field.mean, kTenths);
  out.key("sd").rounded(snapshot.field.sd, kTenths);
  out.key("truth").rounded(snapshot.truth, kTenths);
  out.key("last_visit").rounded(snapshot.last_visit_s, kTenths);
  out.key("mean_age").rounded(snapshot.mean_age_s, kTenths);
}

void encode(CborWriter& out, const StepTraffic& traffic) {
  out.key("incidents").counts(traffic.incidents);
  out.key("volume").rounded(traffic.volume_vph, 1);
  SegmentIndex last = 0;
  out.key("stays").list(5 * traffic.view.stays.size());
  for (const TrafficView::Stay& stay : traffic.view.stays) {
    out.count(stay.segment - std::exchange(last, stay.segment));
    out.count(stay.lane);
    for (const float seconds : {stay.entered_s, stay.ready_s - stay.entered_s, stay.left_s})
      out.rounded(2 * seconds);
  }
  last = 0;
  out.key("greens").list(3 * traffic.view.greens.size());
  for (const TrafficView::Green& green : traffic.view.greens) {
    out.count(green.segment - std::exchange(last, green.segment));
    for (const float seconds : {green.from_s, green.until_s}) out.rounded(2 * seconds);
  }
}

void encode_own_maps(CborWriter& out, const Simulation& simulation) {
  const Snapshot& snapshot = simulation.snapshot();
  const std::size_t wanted =
      std::clamp<std::size_t>(kMostOwnValues / snapshot.truth.size(), 1, kMostOwnMaps);
  std::vector<AgentId> holders;
  for (const AgentState& agent : snapshot.agents) {
    if (agent.alive && holders.size() < wanted) holders.push_back(agent.id);
  }
  out.key("own_maps").list(holders.size());
  std::vector<double> heard_before_s;
  for (std::size_t i = 0; i < holders.size(); ++i) {
    std::vector<double> heard_s = simulation.last_heard_s(holders[i]);
    out.map();
    out.key("agents").counts({&holders[i], 1});
    // With a good radio, agents differ only in their newest visits.
    if (i > 0 && simulation.share_a_belief(holders[i], holders[i - 1])) {
      std::vector<double> changes;
      for (std::size_t s = 0; s < heard_s.size(); ++s) {
        if (heard_s[s] != heard_before_s[s])
          changes.insert(changes.end(), {1.0 * s, kTenths * heard_s[s]});
      }
      out.key("heard_otherwise").rounded(changes, 1);
    } else {
      const Field field = simulation.belief(holders[i]);
      out.key("mean").rounded(field.mean, kTenths);
      out.key("sd").rounded(field.sd, kTenths);
      out.key("last_heard").rounded(heard_s, kTenths);
    }
    out.end();
    heard_before_s = std::move(heard_s);
  }
}

}  // namespace

void ReplayWriter::on_step(const Simulation& simulation) {
  const Snapshot& snapshot = simulation.snapshot();
  const bool is_last = simulation.finished();
  traffic_.count(simulation.traffic(), snapshot.time_s);
  if (snapshot.step % stride_ != 0 && !is_last) return;
  CborWriter out;
  out.map();
  encode(out, snapshot);
  encode(out, traffic_.last_step(simulation.traffic(), simulation.incidents()));
  encode_own_maps(out, simulation);
  out.end();
  // A copy, which has no spare room.
  steps_.push_back({snapshot.step, out.bytes});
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
  namespace streams = boost::iostreams;
  std::string packed;
  streams::filtering_ostreambuf sink;
  sink.push(streams::gzip_compressor(streams::gzip::best_speed));
  sink.push(streams::back_inserter(packed));

  CborWriter out;
  const auto flush = [&] {
    sink.sputn(out.bytes.data(), static_cast<std::streamsize>(out.bytes.size()));
    out.bytes.clear();
  };
  out.map();
  encode(out, scene_info_);
  out.key("steps").list(steps_.size());
  for (const Encoded& step : steps_) {
    out.binary(step.bytes);
    flush();
  }
  out.end();
  flush();
  sink.reset();
  return packed;
}

}  // namespace roadsense
