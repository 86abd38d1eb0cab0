#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <roadsense/error.hpp>
#include <roadsense/network.hpp>
#include <roadsense/registry.hpp>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "core/comms/options.hpp"
#include "core/fusion/method.hpp"
#include "core/model/speed_distribution.hpp"
#include "core/model/support.hpp"
#include "core/road/speeds.hpp"
#include "sim/io/network/options.hpp"
#include "sim/io/speeds/options.hpp"

// A scenario as checked options. Paths are absolute, and an empty one was not given.
namespace roadsense {

/// Where a value stands in a scenario, for faults that show only once the data is read.
struct Origin {
  std::filesystem::path file;
  std::size_t line = 0;
  std::size_t column = 0;

  InputError error(const std::string& cause) const { return {file, line, cause, column}; }
  /// Where a value stands is no part of what it means.
  bool operator==(const Origin&) const { return true; }
};

/// A segment that a scenario names.
struct SegmentName {
  std::string id;
  Origin origin;

  SegmentIndex in(const Network& network) const {
    if (const auto found = network.find(id)) return *found;
    throw origin.error("the network has no segment '" + id + "'");
  }
  bool operator==(const SegmentName&) const = default;
};

enum class TrafficModel { vehicles, field };

struct TrafficOptions {
  /// Empty for simulated traffic.
  std::optional<SpeedFile> recorded;
  bool freeze = false;
  /// Keep agents to the segments that the recording covers.
  bool covered_only = false;
  /// The period of the mean that is scored.
  std::optional<double> averaging_s;

  // Of simulated traffic. The set-up fills in the first two.
  std::optional<TrafficModel> model;
  /// Incidents an hour on a thousand segments.
  std::optional<double> incident_rate;
  /// Empty for demand that is made from the map.
  std::filesystem::path demand;
  double scale = 1;
  /// A matrix follows a working day, or these factors for the hours of the run.
  bool daily_profile = false;
  std::vector<double> profile;
  /// The share of the drivers who route on the fleet's map.
  double guided = 0;
  /// A configuration that SUMO runs in place of the built-in model, and its further arguments.
  std::filesystem::path sumo;
  std::vector<std::string> sumo_args;
  /// That configuration's demand is no real town's.
  bool made_up = false;
  Origin origin;

  bool has_made_up_demand() const { return sumo.empty() ? demand.empty() : made_up; }

  // How results name it.
  std::string_view kind() const {
    if (!sumo.empty()) return "sumo";
    return recorded ? "recorded" : model == TrafficModel::vehicles ? "simulated" : "made up";
  }
  /// For pictures and pages. Empty for a recording.
  std::string caveat() const {
    if (model != TrafficModel::vehicles) return recorded ? "" : "Made-up traffic";
    return std::string(sumo.empty() ? "Simulated traffic" : "Traffic simulated by SUMO") +
           (has_made_up_demand() ? ", made-up demand" : "");
  }
};

struct TimeOptions {
  std::optional<Instant> start;
  /// `start` was given as `07:30`: it counts from midnight, not from the start of the traffic.
  bool start_is_time_of_day = false;
  std::optional<double> duration_s;
  /// Stop once the fleet has made this many.
  std::optional<std::size_t> observations;
  double step_s = 60;
  double warmup_s = 0;
  Origin origin;
};

struct PolicyChoice {
  std::string name = "greedy-variance";
  /// Every declared parameter, defaults filled in.
  Settings settings;
};

enum class Motion { hop, drive };

struct BudgetOptions {
  /// In metres, or with `is_time` in seconds.
  double amount = 0;
  bool is_time = false;
};

/// What a sensor reads besides the segment that it is on.
struct Footprint {
  bool opposite = false;
  std::optional<double> within_m;
  bool operator==(const Footprint&) const = default;
};

enum class ReplaySpeeds { truth, recorded };

/// In any currency.
struct CostOptions {
  double each = 0;
  double per_km = 0;
};

struct FleetGroup {
  std::string name;
  /// With `replay` or `gtfs`, it is the number of vehicles that `share` leaves. With a share of the
  /// traffic, it is about how many trips that comes to. At 0, it is all that `start_file` lists.
  std::size_t agents = 8;
  double noise_kmh = 3;
  /// Faults that the agents are not told of: an offset, and the share of readings that are random.
  double bias_kmh = 0;
  double outlier_share = 0;
  Motion motion = Motion::drive;
  /// Of the first agents; the others start at random.
  std::vector<SegmentName> start;
  /// The set-up reads it into `start`.
  std::filesystem::path start_file;
  std::filesystem::path replay;
  std::filesystem::path gtfs;
  /// Of the feed, by id or by name. Empty is all.
  std::vector<std::string> routes;
  /// Whose timetable the buses drive. Empty is the date of `time.start`; if that has none, the
  /// set-up fills it in.
  std::optional<Instant> day;
  std::optional<CostOptions> cost;
  /// Empty follows the scenario's policy.
  std::optional<PolicyChoice> policy;
  std::optional<BudgetOptions> budget;
  std::optional<SegmentName> depot;
  /// Empty if its agents never set out again.
  std::optional<double> recharge_s;
  /// Empty follows `radio.range`.
  std::optional<double> radio_range_m;
  Footprint footprint;
  /// Of the replayed vehicles or the buses, or else of the traffic's trips.
  std::optional<double> share;
  /// Of the replayed vehicles, or of SUMO's.
  std::vector<std::string> types;
  /// These two go with `replay`.
  std::optional<double> every_s;
  /// The set-up fills it in: `recorded`, if the file has speeds or they can be worked out.
  std::optional<ReplaySpeeds> speeds;

  bool follows_file() const { return !replay.empty() || !gtfs.empty(); }
  bool is_share_of_traffic() const { return share && !follows_file(); }
  bool follows_policy() const { return !share && !follows_file(); }
  bool reads_truth() const { return speeds != ReplaySpeeds::recorded; }
};

/// Each of these replaces the ones before it.
struct WeightOptions {
  std::optional<double> others;
  /// By RoadClass.
  std::array<std::optional<double>, 8> classes;
  std::filesystem::path file;
  std::string segment_column;
  std::string weight_column;
  std::vector<std::pair<SegmentName, double>> segments;
  /// A plain list, which all weigh `listed_weight`.
  std::vector<SegmentName> listed;
  double listed_weight = 10;
  Origin origin;
};

struct TaskOptions {
  WeightOptions weights;
  /// False hides the weights from the policies, and only scores by them.
  bool steer = true;
};

enum class KernelKind { relational, euclidean, graph_matern, history, linked, registered };

/// One that a program has added to the registry.
struct RegisteredKernel : Registry::KernelEntry {
  bool operator==(const RegisteredKernel& other) const { return name == other.name; }
};

inline constexpr std::size_t kDefaultSupport = 64;

/// What is empty here is learned or derived before the run.
struct ModelOptions {
  /// `history: true`: the traffic file's rows before `time.start`.
  bool history_from_traffic = false;
  std::optional<SpeedFile> history;
  /// Its file is empty if the key is left out.
  Origin history_origin;
  std::filesystem::path file;
  std::optional<KernelKind> kernel;
  /// For KernelKind::registered.
  RegisteredKernel registered_kernel;
  std::optional<double> mean_kmh;
  std::optional<double> signal_sd_kmh;
  std::optional<double> local_sd_kmh;
  std::optional<double> flicker_sd_kmh;
  std::optional<double> noise_sd_kmh;
  std::optional<double> length_scale_m;
  /// kForever for `forever`.
  std::optional<double> memory_s;
  std::optional<bool> learn;
  Tails tails = Tails::heavy;
  /// The usual speeds are the plain mean of the whole history, on the roads that it covers.
  bool plain_usual_speeds = false;
  std::optional<std::size_t> window;
  std::variant<std::monostate, std::size_t, std::vector<SegmentName>> support;
  DistrictOptions districts;
  /// Take none of the shortcuts that large networks and fleets get.
  bool exact = false;
  Origin origin;
  bool operator==(const ModelOptions&) const = default;
};

namespace event {
struct Close {
  SegmentName segment;
};
struct Reopen {
  SegmentName segment;
};
struct Incident {
  SegmentName segment;
  double duration_s = 1200;
  /// The share of its speed that the segment loses.
  double severity = 0.85;
};
struct Fail {
  AgentId agent = 0;
};
/// The new agent takes the next free id.
struct Join {
  /// Empty is the first group that is not replayed.
  std::string group;
  std::optional<SegmentName> start;
};
struct Blackout {
  double duration_s = 0;
};
struct Retune {
  std::optional<double> range_m;
  std::optional<double> loss;
};
/// For every group that follows the scenario's policy.
struct SwitchPolicy {
  PolicyChoice policy;
};
}  // namespace event

/// Happens at the start of the first step whose time is `at_s` or later.
struct Event {
  double at_s = 0;
  std::variant<event::Close, event::Reopen, event::Incident, event::Fail, event::Join,
               event::Blackout, event::Retune, event::SwitchPolicy>
      action;
  Origin origin;
};

/// A dotted key and its value as YAML text, as `--set KEY=VALUE` gives them.
struct Override {
  std::string key;
  std::string value;
  /// Empty on the command line.
  Origin origin;
};

struct CompareCase {
  std::string label;
  std::vector<Override> overrides;
};

struct CompareOptions {
  std::vector<CompareCase> cases;
  /// The cases are crossed with every policy, unless the policy is varied.
  bool every_policy = false;
  /// Midnight of each day.
  std::vector<Instant> days;
  /// To rank on, unless the command names one. Empty for the usual one.
  std::string metric;
};

struct ScoreOptions {
  /// Each is a start, any segments to pass, and an end. With none, a sample is drawn.
  std::vector<std::vector<SegmentName>> routes;
  /// Forecasts for this much later are scored too.
  std::optional<double> ahead_s;
};

struct Scenario {
  /// The file's stem or the built-in name, for titles.
  std::string name;
  std::uint64_t seed = 1;
  NetworkOptions network;
  TrafficOptions traffic;
  /// The `probes` block: how to read `--observations` and `fleet.replay`.
  TableOptions probes;
  TimeOptions time;
  std::vector<FleetGroup> fleet{FleetGroup{}};
  ModelOptions model;
  FusionMethod fusion = built_in_fusion().front();
  PolicyChoice policy;
  TaskOptions task;
  RadioOptions radio;
  std::vector<SegmentName> stations;
  double congested_below = 0.5;
  ScoreOptions score;
  std::vector<Event> events;
  CompareOptions compare;

  bool steers(const FleetGroup& group, std::string_view policy_name) const {
    return group.follows_policy() && (group.policy ? *group.policy : policy).name == policy_name;
  }
};

}  // namespace roadsense
