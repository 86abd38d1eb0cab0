#pragma once

#include "sim/io/output/result_files.hpp"
#include "sim/render/map/scene_info.hpp"
#include "sim/render/map/step_traffic.hpp"
#include "sim/render/route/time_space.hpp"
#include "sim/study/report/page.hpp"
#include "sim/study/report/road_figure.hpp"
#include "sim/study/runner/record.hpp"

namespace roadsense {

/// The report of a single run, which is gathered as the run goes.
class RunReport final : public Observer, public std::enable_shared_from_this<RunReport> {
 public:
  /// `setup` must outlive this object.
  RunReport(const Setup& setup, SceneInfo scene_info, std::size_t planned_steps);

  void on_step(const Simulation& simulation) override;
  /// `report.html` and its charts. `scenario_yaml` is the scenario.yaml that stands beside them.
  void add_to(ResultFiles& files, const RunSummary& summary, const std::string& scenario_yaml,
              const std::vector<std::string>& warnings, bool no_title);

 private:
  struct Closure {
    SegmentIndex segment = 0;
    double from_s = 0;
    double until_s = kForever;
  };

  void note_closures(const Snapshot& step);
  void add_closures(Page& page) const;
  void add_frame(const Simulation& simulation);
  Page page(const RunSummary& summary, std::span<const std::string> warnings) const;
  void add_whole_run_layers(const SegmentOutcomes& segments);

  const Setup& setup_;
  SceneInfo scene_info_;
  Timeline timeline_;
  RoadFigure figure_;
  std::optional<TimeSpace> diagram_;
  TrafficWatch traffic_;
  std::vector<Closure> closures_;
  std::size_t stride_;
  std::size_t frames_ = 0;
  /// The map opens on the frame with the most congestion.
  std::size_t busiest_frame_ = 0;
  std::size_t most_congested_ = 0;
};

}  // namespace roadsense
