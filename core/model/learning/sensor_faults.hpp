#pragma once

#include <map>
#include <span>

#include "core/model/learning/likelihood.hpp"
#include "core/road/speeds.hpp"

namespace roadsense {

/// What comparisons with other sensors say of one sensor's bias, by generalised least squares. They
/// come from `cross_check` for the agents of a fleet, and from Calibration for recorded groups.
struct BiasEvidence {
  /// The sum of the comparisons' weights, and that of each one times its weight.
  double precision = 0;
  double pull = 0;
};

/// The bias to take out, under a prior that gives the sensor a normal one of `sd_kmh` with
/// `chance`, and otherwise none. It is 0 unless a bias is the likelier.
double estimate_bias(const BiasEvidence& evidence, double sd_kmh, double chance = 1);

/// The origin of a sample that no single sensor made.
inline constexpr AgentId kNoSensor = ~AgentId{0};

/// What is wrong with one agent's sensor.
struct SensorFault {
  double bias_kmh = 0;
  /// Beyond the noise that its readings state, in (km/h)^2.
  double extra_variance = 0;
};

/// Only of the sensors that stand out from the fleet, which takes three of them to tell.
using SensorFaults = std::map<AgentId, SensorFault>;

/// Holds every sample against what the others of its batch predict.
SensorFaults cross_check(std::span<const Batch> batches, const Correlation& correlation,
                         const Parameters& parameters);

}  // namespace roadsense
