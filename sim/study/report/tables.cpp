#include "sim/study/report/tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "sim/io/text/text.hpp"

namespace roadsense {
namespace {

void write_keys(TableWriter& table, const Plan& plan) {
  for (const Factor& factor : plan.factors) table.cell(factor.key);
}

void write_choices(TableWriter& table, const Plan& plan, std::size_t combination) {
  for (std::size_t f = 0; f < plan.factors.size(); ++f) {
    const std::string& label = plan.label(combination, f);
    const double number = parse_number(label).value_or(NAN);
    // 007 stays text.
    plan.factors[f].key != "case" && fmt::to_string(number) == label ? table.cell(number)
                                                                     : table.cell(label);
  }
}

/// Enough for three or four digits of the largest mean.
int decimals_for(const Ranking& ranking) {
  double largest = 0;
  for (const RankGroup& group : ranking.groups) {
    for (const Placing& placing : group.placings) {
      largest = std::fmax(largest, std::abs(placing.score.mean));
    }
  }
  if (largest == 0 || largest >= 1000) return 0;
  return largest >= 2 ? 2 : std::min(8, 2 - static_cast<int>(std::floor(std::log10(largest / 2))));
}

std::string span_text(const Interval& interval, int decimals) {
  if (std::isnan(interval.low)) return "-";
  return fmt::format("{0:.{2}f} to {1:.{2}f}", interval.low, interval.high, decimals);
}

std::string verdict_text(const Plan& plan, const RankGroup& group, const Placing& placing) {
  const std::string& reference = name_in(group, plan, placing.reference);
  switch (placing.verdict) {
    case Verdict::better:
    case Verdict::worse:
      return fmt::format("{} than {}", verdict_name(placing.verdict), reference);
    case Verdict::inseparable:
      return "cannot be separated from " + reference;
    case Verdict::unscored:
      return "no run gave this figure";
    case Verdict::yardstick:
      return "a yardstick: it sees the truth";
    default:
      return std::string(verdict_name(placing.verdict));
  }
}

std::vector<std::string> text_row(const Plan& plan, const RankGroup& group, const Placing& placing,
                                  int decimals) {
  const bool compared =
      placing.reference != placing.combination && !std::isnan(placing.difference.mean);
  const bool scored = placing.runs > 0;
  return {placing.rank > 0 ? std::to_string(placing.rank) : "-",
          name_in(group, plan, placing.combination),
          std::to_string(placing.runs),
          scored ? fmt::format("{:.{}f}", placing.score.mean, decimals) : "-",
          span_text(placing.score, decimals),
          compared ? fmt::format("{:+.{}f}", placing.difference.mean, decimals) : "",
          compared ? span_text(placing.difference, decimals) : "",
          verdict_text(plan, group, placing)};
}

}  // namespace

void write_runs(const Study& study, TableWriter& table) {
  const Plan& plan = study.plan;
  const bool dated = !plan.base.compare.days.empty();
  std::vector<Figure> columns;
  for (const RunRecord& record : study.records) {
    // Some figures come only with a key, such as score.ahead, that may be the varied one.
    for (const Figure& figure : record.figures) {
      if (std::ranges::count(columns, figure.name, &Figure::name) == 0) columns.push_back(figure);
    }
  }
  write_keys(table, plan);
  if (dated) table.cell("day");
  table.cell("seed");
  for (const Figure& column : columns) table.cell(column.name);
  table.row("error");
  for (std::size_t run = 0; run < plan.runs(); ++run) {
    const RunPlace place = plan.place(run);
    write_choices(table, plan, place.combination);
    if (dated) table.cell(plan.date(place.day));
    table.cell(plan.base.seed + place.seed);
    for (const Figure& column : columns) table.cell(study.records[run].figure(column.name));
    table.row(study.records[run].error);
  }
}

void write_curves(const Study& study, const Metric& metric, TableWriter& table) {
  const Plan& plan = study.plan;
  write_keys(table, plan);
  table.row("step", "time", "runs", "observations", "bytes_sent", "agent_rmse", "low", "high",
            "rmse", "prior_rmse", "metric", "value", "seconds.fusion", "seconds.car");
  for (std::size_t c = 0; c < plan.combinations.size(); ++c) {
    for (std::size_t step = 0;; ++step) {
      const auto samples = [&](std::string_view series) {
        return study.samples(c, [&](const RunRecord& record) {
          const std::span<const double> values = record.timeline.of(series);
          return step < values.size() ? values[step] : kUnmeasured;
        });
      };
      const auto mean = [&](std::string_view series) {
        return mean_interval(samples(series)).mean;
      };
      const std::size_t runs = count_measured(samples("time_s"));
      if (runs == 0) break;
      const Interval own = mean_interval(samples("agent_rmse"));
      write_choices(table, plan, c);
      table.row(step, mean("time_s"), runs, mean("observations"), mean("bytes_sent"), own.mean,
                own.low, own.high, mean("rmse"), mean("prior_rmse"), metric.name, mean(metric.name),
                mean("seconds.fusion"), mean("seconds.car"));
    }
  }
}

void write_ranking(const Plan& plan, const Ranking& ranking, TableWriter& table) {
  write_keys(table, plan);
  table.row("metric", "rank", "runs", "mean", "low", "high", "reference", "difference",
            "difference_low", "difference_high", "verdict");
  for (const RankGroup& group : ranking.groups) {
    for (const Placing& s : group.placings) {
      write_choices(table, plan, s.combination);
      table.row(ranking.metric.name, s.rank == 0 ? NAN : static_cast<double>(s.rank), s.runs,
                s.score.mean, s.score.low, s.score.high, plan.combinations[s.reference].name,
                s.difference.mean, s.difference.low, s.difference.high, verdict_name(s.verdict));
    }
  }
}

std::vector<TextTable> ranking_tables(const Plan& plan, const Ranking& ranking) {
  const int decimals = decimals_for(ranking);
  std::vector<TextTable> tables;
  for (const RankGroup& group : ranking.groups) {
    TextTable& table = tables.emplace_back();
    table.caption = group.title();
    table.rows.push_back({"rank", "entry", "runs", ranking.metric.name_with_unit(), "95% interval",
                          "difference", "95% interval", "verdict"});
    for (const Placing& placing : group.placings) {
      table.rows.push_back(text_row(plan, group, placing, decimals));
    }
  }
  return tables;
}

std::string ranking_note(const Plan& plan, const Ranking& ranking) {
  std::string note = fmt::format("Ranked by {}. {}: {}. ", ranking.metric.name,
                                 ranking.metric.label, ranking.metric.direction());
  if (plan.days() > 1) {
    note += fmt::format("Intervals span {} days, each a mean over its seeds.", plan.days());
  } else if (plan.seeds == 1) {
    return note + "One seed gives no intervals, and separates nothing.";
  } else {
    note += fmt::format("Intervals span {} seeds{}.", plan.seeds,
                        plan.base.traffic.recorded ? " of one recorded day" : "");
  }
  if (ranking.comparisons == 0) return note;
  note += "\nDifferences are paired run by run";
  if (ranking.comparisons == 1) return note + '.';
  return note + fmt::format(", and their intervals corrected for {} comparisons (Bonferroni).",
                            ranking.comparisons);
}

}  // namespace roadsense
