#include "sim/study/report/charts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "sim/study/report/fleet_words.hpp"
#include "sim/study/report/text_table.hpp"

namespace roadsense {
namespace {

using Look = Series::Look;

constexpr double kMinuteS = 60;

ChartPoint point_at(double x, const Samples& samples) {
  const Interval y = mean_interval(samples);
  return {x, y.mean, y.low, y.high};
}

/// The run with the most steps. Where runs stop at a budget, the others may end sooner.
const RunRecord& longest_run(const Study& study, std::size_t combination) {
  const auto first = study.records.begin() + study.plan.run({combination});
  return *std::max_element(first, first + study.plan.days() * study.plan.seeds,
                           [](const RunRecord& a, const RunRecord& b) {
                             return a.timeline.time_s.size() < b.timeline.time_s.size();
                           });
}

std::vector<ChartPoint> over_time(const Study& study, std::size_t combination,
                                  std::vector<double> Timeline::*figure) {
  const Timeline& longest = longest_run(study, combination).timeline;
  std::vector<ChartPoint> points;
  for (const std::size_t step : steps_to_draw(longest)) {
    const auto at_step = [&](const RunRecord& record) {
      const auto& values = record.timeline.*figure;
      return step < values.size() ? values[step] : kUnmeasured;
    };
    ChartPoint point =
        point_at(longest.time_s[step] / kMinuteS, study.samples(combination, at_step));
    point.low = std::max(point.low, 0.0);
    points.push_back(point);
  }
  return points;
}

std::vector<ChartPoint> calibration_of(const Study& study, std::size_t combination) {
  const auto& levels = longest_run(study, combination).calibration;
  std::vector<ChartPoint> points;
  for (std::size_t i = 0; i < levels.size(); ++i) {
    const auto percent = [&](const RunRecord& r) { return 100 * r.calibration.at(i).second; };
    ChartPoint point = point_at(100 * levels[i].first, study.samples(combination, percent));
    point.low = std::clamp(point.low, 0.0, 100.0);
    point.high = std::clamp(point.high, 0.0, 100.0);
    points.push_back(point);
  }
  return points;
}

/// Gives `chart` a panel for each group, with as many of its best as there are colours.
void add_group_panels(Chart& chart, const Plan& plan, const Ranking& ranking,
                      const std::function<std::vector<ChartPoint>(std::size_t)>& points) {
  for (const RankGroup& group : ranking.groups) {
    ChartPanel& panel = chart.panels.emplace_back();
    panel.title = group.title();
    for (const Placing& placing : group.placings) {
      if (panel.series.size() == kChartColours) {
        panel.title += fmt::format("{}best {} of {}", panel.title.empty() ? "The " : ": ",
                                   kChartColours, group.placings.size());
        break;
      }
      panel.series.push_back({name_in(group, plan, placing.combination), Look::curve,
                              entry_number(group, plan, placing.combination),
                              points(placing.combination)});
    }
  }
}

double cost_of(const Study& study, std::size_t combination, Cost cost) {
  if (cost == Cost::agents) return study.plan.combinations[combination].agents;
  const auto measure = [&](const RunRecord& record) {
    if (cost == Cost::money) return record.figure("cost");
    if (cost == Cost::bytes) return record.figure("bytes_sent") / 1e6;
    return record.figure("seconds.fusion") + record.figure("seconds.planning");
  };
  return mean_interval(study.samples(combination, measure)).mean;
}

bool varies_share(const Plan& plan) {
  return std::ranges::any_of(plan.variants, [&](const Variant& variant) {
    const auto& least = plan.combinations[variant.combinations.front()].share;
    return least && least < plan.combinations[variant.combinations.back()].share;
  });
}

/// A fleet that is no share of the traffic is a level line, to show which share matches it.
Chart share_chart(const Study& study, const Metric& metric) {
  const Plan& plan = study.plan;
  Chart chart{.title = fmt::format("{} against the share of vehicles", metric.label),
              .x = {"share of the vehicles (%)"},
              .y = {metric.label_with_unit()},
              .panels = {{}}};
  std::vector<Series>& series = chart.panels.front().series;
  std::set<double> percents;
  for (std::size_t v = 0; v < plan.variants.size(); ++v) {
    Series line{plan.variants[v].name, Look::markers, series.size(), {}};
    for (const std::size_t c : plan.variants[v].combinations) {
      const auto& share = plan.combinations[c].share;
      if (!share) continue;
      line.points.push_back(point_at(100 * *share, study.samples(c, metric.name)));
      percents.insert(std::round(1e8 * *share) / 1e6);
    }
    if (!line.points.empty()) series.push_back(std::move(line));
  }
  for (std::size_t c = 0; c < plan.combinations.size(); ++c) {
    if (plan.combinations[c].share) continue;
    const Samples samples = study.samples(c, metric.name);
    series.push_back(
        {plan.combinations[c].name,
         Look::lone_curve,
         series.size(),
         {point_at(*percents.begin(), samples), point_at(*percents.rbegin(), samples)}});
  }
  chart.x.logarithmic = *percents.rbegin() >= 8 * *percents.begin();
  chart.x.ticks.assign(percents.begin(), percents.end());
  return chart;
}

}  // namespace

Chart error_over_time_frame() {
  return {"Error over time", {"time since the start (min)"}, {"error (km/h)"}};
}

Chart calibration_frame() {
  return {"Calibration of the error bars",
          {"stated coverage of the band (%)"},
          {"truth inside the band (%)"}};
}

Series honest_calibration() { return {"exactly as stated", Look::guide, 0, {{0, 0}, {100, 100}}}; }

std::vector<std::size_t> steps_to_draw(const Timeline& timeline) {
  constexpr std::size_t kMostPoints = 300;
  const std::size_t count = timeline.time_s.size();
  std::vector<std::size_t> steps;
  for (std::size_t step = 0; step < count; step += 1 + count / kMostPoints) steps.push_back(step);
  return steps;
}

Chart ranking_chart(const Study& study, const Ranking& ranking) {
  Chart chart{.title = fmt::format("{}, with 95% intervals: {}", ranking.metric.label,
                                   ranking.metric.direction()),
              .y = {ranking.metric.label_with_unit()},
              .panels = {{}}};
  for (const RankGroup& group : ranking.groups) {
    for (const Placing& placing : group.placings) {
      const Combination& entry = study.plan.combinations[placing.combination];
      const Interval& score = placing.score;
      chart.panels.front().series.push_back(
          {"",
           Look::markers,
           entry_number(group, study.plan, placing.combination),
           {{1.0 * chart.rows.size(), score.mean, score.low, score.high}}});
      chart.rows.push_back(entry.is_yardstick ? entry.name + " (sees the truth)" : entry.name);
    }
  }
  return chart;
}

Chart error_over_time_chart(const Study& study, const Ranking& ranking) {
  Chart chart = error_over_time_frame();
  chart.title = "Error of a car's own map over time";
  add_group_panels(chart, study.plan, ranking,
                   [&](std::size_t c) { return over_time(study, c, &Timeline::agent_rmse); });
  for (std::size_t l = 0; l < chart.panels.size(); ++l) {
    const std::size_t best = ranking.groups[l].placings.front().combination;
    Series prior{"with no fleet", Look::guide, 0, {}};
    for (const ChartPoint& point : over_time(study, best, &Timeline::prior_rmse)) {
      prior.points.push_back({point.x, point.y});
    }
    chart.panels[l].series.push_back(prior);
  }
  return chart;
}

Chart calibration_chart(const Study& study, const Ranking& ranking) {
  Chart chart = calibration_frame();
  add_group_panels(chart, study.plan, ranking,
                   [&](std::size_t c) { return calibration_of(study, c); });
  for (ChartPanel& panel : chart.panels) panel.series.push_back(honest_calibration());
  return chart;
}

std::optional<Chart> cost_chart(const Study& study, const Ranking& ranking, Cost cost) {
  constexpr std::array kSubjects{"fleet size", "bytes sent", "computing time", "cost"};
  constexpr std::array kLabels{"fleet size (agents)", "sent in a run (MB)",
                               "fusion and planning in a run (s)",
                               "cost of the fleet (in the scenario's currency)"};
  const bool ranked_on_cost = ranking.metric.name.starts_with("seconds.") ||
                              ranking.metric.name == "bytes_sent" || ranking.metric.name == "cost";
  const Metric& metric = ranked_on_cost ? find_metric("agent_rmse") : ranking.metric;
  if (cost == Cost::agents && varies_share(study.plan)) return share_chart(study, metric);
  const auto kind = static_cast<std::size_t>(cost);
  Chart chart{.title = fmt::format("{} against {}", metric.label, kSubjects.at(kind)),
              .x = {kLabels.at(kind)},
              .y = {metric.label_with_unit()},
              .panels = {{}},
              .width = kHalfPageWidth};
  std::set<double> costs;
  for (std::size_t c = 0; c < study.plan.variants.size(); ++c) {
    Series series{
        study.plan.variants[c].name, cost == Cost::agents ? Look::markers : Look::scatter, c, {}};
    for (const std::size_t combination : study.plan.variants[c].combinations) {
      const double x = cost_of(study, combination, cost);
      if (std::isnan(x)) continue;
      costs.insert(x);
      series.points.push_back(point_at(x, study.samples(combination, metric.name)));
      // A larger fleet need not cost more, so a line through them could zigzag.
      if (cost == Cost::agents || study.plan.variants[c].combinations.size() == 1) continue;
      const Combination& entry = study.plan.combinations[combination];
      series.points.back().note =
          entry.share ? percent(*entry.share) : many(entry.agents, member_noun(entry.scenario));
    }
    chart.panels.front().series.push_back(std::move(series));
  }
  if (costs.size() < 2) return std::nullopt;
  // Two powers of ten apart, an axis is sure to have two of them as ticks.
  chart.x.logarithmic = *costs.begin() > 0 && *costs.rbegin() >= 100 * *costs.begin();
  if (cost == Cost::agents) chart.x.ticks.assign(costs.begin(), costs.end());
  return chart;
}

}  // namespace roadsense
