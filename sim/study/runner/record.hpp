#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/engine/observer.hpp"

namespace roadsense {

/// Error at every step.
struct Timeline final : Observer {
  std::vector<double> time_s;
  std::vector<double> rmse;
  std::vector<double> prior_rmse;
  std::vector<double> agent_rmse;
  /// The other metrics that have a value at a step.
  std::map<std::string, std::vector<double>> others;
  /// These four count from the start.
  std::vector<double> observations;
  std::vector<double> bytes_sent;
  std::vector<double> fusion_s;
  std::vector<double> car_s;

  /// Empty for a metric that has no value at each step. A final error's is the error's own.
  std::span<const double> of(std::string_view metric) const;

  void on_step(const Simulation& simulation) override;
};

/// A few steps of a run, in whole numbers, for a report to play.
struct MapFilm final : Observer {
  struct Frame {
    std::string clock;
    /// The first working agent's map and the truth, as percentages of free flow; -1 is unknown.
    std::vector<int> mapped;
    std::vector<int> truth;
    /// For each working agent: metres east, metres north, and its group.
    std::vector<int> sensors;
    std::vector<SegmentIndex> closed;
    std::vector<SegmentIndex> incidents;
  };

  std::vector<Frame> frames;

  void on_step(const Simulation& simulation) override;
};

/// What a report's maps show, by SegmentIndex. Speeds are those of the last step.
struct RunMaps {
  std::vector<double> truth_kmh;
  std::vector<double> mean_kmh;
  std::vector<double> rmse_kmh;
  std::vector<double> visits;
  /// Empty in a record of release 1 or 2.
  MapFilm film = {};
};

/// What is kept of one run.
struct RunRecord {
  /// Empty unless the run failed, in which case all else is.
  std::string error;
  /// The failure was an InputError.
  bool bad_input = false;
  /// The summary's figures, and then its timings as `seconds.total` and so on.
  std::vector<Figure> figures;
  std::vector<std::pair<double, double>> calibration;
  Timeline timeline;
  /// A study keeps them for its first seed only.
  RunMaps maps;

  /// NaN if there is no such figure.
  double figure(std::string_view name) const { return roadsense::figure(figures, name); }
};

RunRecord make_record(const RunSummary& summary, Timeline timeline, const Snapshot& last);

std::string record_json(const RunRecord& record);
/// Empty if `text` is not a whole record.
std::optional<RunRecord> parse_record(const std::string& text);

}  // namespace roadsense
