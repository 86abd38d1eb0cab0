#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "core/model/prior.hpp"
#include "core/road/speeds.hpp"

namespace roadsense {

/// Learns how far each group of vehicles runs from the traffic, and how widely about that. It needs
/// no truth: it compares vehicles that drove one segment soon after each other.
class Calibration {
 public:
  enum class Kind {
    /// Reads the traffic's speed, with the noise that it states.
    sensor,
    /// Goes with the traffic: such groups are taken to have no bias on the whole.
    traffic,
    bus
  };
  struct Source {
    std::uint32_t group = 0;
    /// The speed at one spot, which says less of a segment than the mean over it.
    bool at_spot = false;
  };

  /// `own_speeds` says that the records are how fast single vehicles went, and so are known to
  /// scatter. Others keep the prior's noise unless they clearly show more. The prior must last.
  Calibration(const Prior& prior, std::vector<Kind> groups, bool own_speeds);

  /// In time order.
  void add(const Observation& record, Source source);
  /// Brings the estimates up to what has been added.
  void update();

  double bias_kmh(std::uint32_t group) const { return bias_kmh_[group]; }
  /// NaN where the prior's noise holds.
  double noise_kmh(Source source) const;
  /// Without its group's bias, and with its group's noise unless it states its own.
  Observation corrected(Observation record, Source source) const;

 private:
  /// A group, and how its noise is known: 0 for means, 1 for spots, 2 where it is stated.
  using Class = std::size_t;
  struct Seen {
    double time_s = -kForever;
    double residual_kmh = 0;
    /// The nugget, and the noise if that is stated.
    double variance = 0;
    AgentId agent = 0;
    Class of = 0;
  };
  /// Over the differences between a record of one class and the one before it of another.
  struct Differences {
    double weight = 0;
    double weighted_sum = 0;
    /// Of those close enough in time to show the noise.
    double count = 0;
    double sum = 0;
    /// The squares, less what the prior expects of the traffic itself.
    double excess = 0;
  };

  void update_biases();
  void update_noises();

  const Prior& prior_;
  std::vector<Kind> kinds_;
  bool own_speeds_;
  std::vector<Seen> latest_;
  std::map<std::pair<Class, Class>, Differences> pairs_;
  /// By group.
  std::vector<double> records_;
  /// What single vehicles are expected to scatter by.
  double usual_variance_ = 0;
  std::vector<double> bias_kmh_;
  /// By class.
  std::vector<double> variance_;
};

}  // namespace roadsense
