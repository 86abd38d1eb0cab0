#pragma once

#include <functional>
#include <memory>
#include <roadsense/random.hpp>
#include <vector>

#include "core/fusion/fleet_map.hpp"
#include "core/fusion/node.hpp"

// Random towns, priors and readings, and a fleet that fuses them with no world around it.
namespace roadsense::test {

using Readings = std::vector<std::vector<Reading>>;

struct TownOptions {
  std::size_t segments = 30;
  std::size_t support = 8;
  double time_scale_s = 900;
  double local_sd = 3;
  double length_scale_m = 400;
};

struct FusionOptions {
  std::string_view method;
  std::size_t agents = 1;
  std::size_t window = 120;
  int increments = 0;
  bool gossip = true;
  double step_s = 0;
};

/// Its prior has mean 0 and scale 1, so a speed is its own residual.
struct Town {
  explicit Town(std::uint64_t seed, const TownOptions& options = {});

  /// For each agent, up to two readings anywhere.
  Readings draw(std::size_t agents, double time_s, double noise_variance = 4);

  Network network;
  Prior prior;
  Random random;
};

/// Whether a message reaches an agent.
using Channel = std::function<bool(const SharedMessage&, AgentId)>;

class Trial {
 public:
  Trial(const Town& town, const FusionOptions& options,
        Precision precision = Precision::double_precision);

  /// Observes, and broadcasts through the codec. With no channel, all hear all.
  void step(const Readings& readings, double time_s, const Channel& channel = {});
  /// Each agent's map.
  std::vector<Map> maps();
  std::vector<const Belief*> beliefs();

  std::unique_ptr<FleetFusion> fusion;
  std::vector<std::unique_ptr<FusionNode>> nodes;
  /// In the last step.
  std::vector<SharedMessage> sent;
  std::size_t bytes = 0;
  /// What the budget allows one message.
  std::size_t room = kNoBudget;

 private:
  std::size_t segments_;
  Codec codec_;
};

/// The largest difference in any mean or variance; infinite if one is not a number.
double gap(const std::vector<Map>& a, const std::vector<Map>& b);

}  // namespace roadsense::test
