#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "core/comms/options.hpp"

namespace roadsense {

class FleetFusion;
class Fusion;
class Network;
class PriorView;
struct Prior;

/// What a method is made from. The network and the prior must outlive it.
struct FusionSetting {
  const Network& network;
  const Prior& prior;
  /// The fleet at the start.
  std::size_t agents = 1;
  std::size_t window = 120;
  RadioOptions radio = {};
  /// 0 where there are no steps, as in `predict`.
  double step_s = 0;
};

/// The least that a run will ask a fusion method to hold, as far as the scenario shows it.
struct FusionLoad {
  double segments = 0;
  /// Those that drive to the end of the run.
  double agents = 0;
  double support = 0;
  double window = 0;
  /// Those that each agent makes, and has not forgotten by the end.
  double readings = 0;
  /// Every message arrives, and in the step in which it is made.
  bool perfect_radio = true;

  double kept_readings() const { return std::min(readings, window); }
  double summary_bytes() const { return sizeof(double) * support * (support + 3) / 2; }
  /// Of each segment's features, which a method with one support set needs.
  double feature_bytes() const { return sizeof(double) * support * segments; }
};

/// All that the rest of the program knows of a fusion method.
struct FusionMethod {
  /// How `predict` gets the method's map when every record is at hand.
  enum class Offline { nodes, one_node, summaries, summaries_and_own, summaries_by_place };

  std::string name;
  /// Throws InputError if the method cannot hold a network of this size.
  std::function<std::unique_ptr<FleetFusion>(const FusionSetting&)> make = {};
  /// A lower bound on its memory, so that a run which cannot fit is refused at once. It may be
  /// empty, and may throw as `make` does.
  std::function<double(const FusionLoad&)> least_bytes = {};
  Offline offline = Offline::nodes;
  /// Each agent's readings form a block, which is taken as independent of the others.
  bool blocks_by_agent = false;
  /// A baseline whose beliefs need no radio.
  bool central = false;
  /// Its messages say where the fleet has been, so that no trails need be sent beside them.
  bool carries_trails = false;
  /// Its agents learn from the readings while they drive.
  bool learns = false;
  /// `model.support` and `model.window` bear on it.
  bool has_support = false;
  /// `radio.increments` does.
  bool has_increments = false;

  bool operator==(const FusionMethod& other) const { return name == other.name; }
};

/// The default is first.
std::span<const FusionMethod> built_in_fusion();
/// Throws std::out_of_range if there is none.
const FusionMethod& built_in_fusion(std::string_view name);

FusionMethod user_fusion(const std::string& name,
                         std::function<std::unique_ptr<Fusion>(const PriorView&)> make);

}  // namespace roadsense
