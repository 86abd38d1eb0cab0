#pragma once

#include <optional>

#include "sim/render/chart/chart.hpp"
#include "sim/study/stats/ranking.hpp"

// The charts of a study.
namespace roadsense {

/// Two charts of this width stand side by side in a report.
inline constexpr int kHalfPageWidth = 496;

/// Axes with no panels yet, which a single run's report fills too.
Chart error_over_time_frame();
Chart calibration_frame();
/// The diagonal of a calibration chart.
Series honest_calibration();
/// At most a few hundred of a timeline's steps, evenly spread.
std::vector<std::size_t> steps_to_draw(const Timeline& timeline);

Chart ranking_chart(const Study& study, const Ranking& ranking);
/// These two have a panel for each group.
Chart error_over_time_chart(const Study& study, const Ranking& ranking);
Chart calibration_chart(const Study& study, const Ranking& ranking);

enum class Cost { agents, bytes, computing_time, money };

/// Empty unless the cost varies in the study.
std::optional<Chart> cost_chart(const Study& study, const Ranking& ranking, Cost cost);

}  // namespace roadsense
