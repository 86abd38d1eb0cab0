#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "sim/engine/learning/episode.hpp"
#include "sim/engine/learning/turns.hpp"

namespace roadsense {

/// Many episodes on one set-up, stepped side by side. One that ends starts again at once. Results
/// do not depend on the number of threads.
class EpisodeBatch {
 public:
  struct Options {
    std::size_t copies = 1;
    EpisodeRules rules;
    double Reward::*reward = &Reward::variance;
    Sight sight = Sight::turns;
    /// The size of a pool of days; 0 simulates the traffic of each episode afresh.
    std::size_t days = 0;
  };

  /// Each goes by copy, and then by learner. A learner that is not working sees zeros.
  struct Frame {
    std::vector<float> tables;
    std::vector<std::uint8_t> working;
    std::vector<double> rewards;
    /// It failed in this step.
    std::vector<std::uint8_t> terminated;
    /// Its episode ended in this step, and `tables` and `working` are of the next.
    std::vector<std::uint8_t> truncated;
    /// By copy alone.
    std::vector<std::uint8_t> ended;
    /// What was seen last in the episodes that ended. Empty if none did.
    std::vector<float> last_tables;
  };

  EpisodeBatch(const std::shared_ptr<const Setup>& setup, const Registry& registry,
               Options options);

  const Options& options() const { return options_; }
  /// Copy `i` plays the run of `seed + i`, and then runs whose seeds it draws from that.
  Frame reset(std::uint64_t seed);
  /// Throws std::logic_error before a reset, or after a step that threw.
  Frame step(std::span<const std::size_t> actions);

 private:
  struct Copy {
    std::unique_ptr<Simulation> simulation;
    std::uint64_t seed = 0;
  };

  Frame blank_frame() const;
  void start(std::size_t copy, std::uint64_t seed);
  /// Fills in that copy's part of `working` and `tables`.
  void look(std::size_t copy, Frame& frame);

  std::shared_ptr<const Setup> setup_;
  Registry registry_;
  Options options_;
  Simulation::MakeTraffic traffic_;
  std::vector<Copy> copies_;
  bool is_under_way_ = false;
};

}  // namespace roadsense
