#pragma once

#include <string>
#include <vector>

#include "sim/io/table/table_writer.hpp"
#include "sim/study/report/text_table.hpp"
#include "sim/study/stats/ranking.hpp"

// A study's results as tables: for programs in CSV, and for people as rounded text.
namespace roadsense {

void write_runs(const Study& study, TableWriter& table);
/// A row for each step of each combination: means over its runs.
void write_curves(const Study& study, const Metric& metric, TableWriter& table);
void write_ranking(const Plan& plan, const Ranking& ranking, TableWriter& table);

/// A table for each group.
std::vector<TextTable> ranking_tables(const Plan& plan, const Ranking& ranking);

/// Says what the tables rank, what their intervals span and how they are corrected.
std::string ranking_note(const Plan& plan, const Ranking& ranking);

}  // namespace roadsense
