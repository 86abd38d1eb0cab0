#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "core/model/calibration.hpp"
#include "sim/metrics/snapshot.hpp"
#include "sim/setup/setup.hpp"

// Vehicles that follow recorded traces.
namespace roadsense {

struct TraceRecord {
  Observation seen;
  Calibration::Source source;
  bool ends_trip = false;
};

/// A vehicle's records, last first.
using Trace = std::vector<TraceRecord>;

/// Draws the replayed vehicles, and corrects the speeds that they recorded by what the fleet's
/// records have shown so far. Where the radio is not perfect, no vehicle has all of those, and so
/// only the records from before the run are learned from.
class TraceReplay {
 public:
  explicit TraceReplay(const Setup& setup);

  /// Of the vehicles that the seed drew for a group. A larger share holds those of a smaller one.
  std::vector<Trace> take_traces(std::size_t group) { return std::move(traces_[group]); }

  /// Takes in the readings of the last step.
  void update();
  /// What a sensor of the traffic read, against which recorded speeds can be judged.
  void note_sensed(const Observation& seen);
  Observation corrected(const TraceRecord& record, std::size_t group, double least_noise_kmh);

  /// `learned_bias.GROUP` and `learned_noise.GROUP`, over the readings of each group that has any.
  std::vector<Figure> figures() const;

 private:
  struct Applied {
    double count = 0;
    double bias_kmh = 0;
    double variance = 0;
  };

  void learn_before_start();

  const Scenario& scenario_;
  std::vector<std::vector<Trace>> traces_;
  /// Empty unless a group has `speeds: recorded`.
  std::optional<Calibration> calibration_;
  std::uint32_t sensors_ = 0;
  bool learns_on_ = false;
  std::vector<Applied> applied_;
};

}  // namespace roadsense
