#include "sim/io/table/point_tables.hpp"

#include <fmt/format.h>

#include <fmt/ranges.h>
#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <numeric>
#include <roadsense/error.hpp>

#include "sim/io/table/number_table.hpp"

namespace roadsense {
namespace {

std::vector<double> cells(const NumberTable& table, const std::vector<std::size_t>& columns) {
  std::vector<double> values;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    for (const std::size_t column : columns) values.push_back(table.at(row, column));
  }
  return values;
}

std::vector<std::size_t> first_columns(std::size_t count) {
  std::vector<std::size_t> columns(count);
  std::iota(columns.begin(), columns.end(), 0);
  return columns;
}

/// Empty unless each name heads exactly one column.
std::vector<std::size_t> columns_named(const NumberTable& table,
                                       const std::vector<std::string>& names) {
  std::vector<std::size_t> columns;
  for (const std::string& name : names) {
    const auto same = [&](const std::string& other) { return boost::iequals(name, other); };
    if (std::count_if(table.names.begin(), table.names.end(), same) != 1) return {};
    columns.push_back(std::find_if(table.names.begin(), table.names.end(), same) -
                      table.names.begin());
  }
  return columns;
}

}  // namespace

TrainingTable read_training_table(const std::filesystem::path& file, const Warn& warn) {
  const NumberTable table = read_number_table(file, warn);
  const std::size_t inputs = table.columns() - 1;
  if (inputs == 0) throw InputError(file, 0, "needs a column of inputs before that of the target");
  return {{{inputs, cells(table, first_columns(inputs))}, cells(table, {inputs})},
          {table.names.begin(), table.names.end() - 1},
          table.names.back()};
}

PointTable read_points(const std::filesystem::path& file, const TrainingTable& train,
                       const Warn& warn) {
  const NumberTable table = read_number_table(file, warn);
  const std::size_t inputs = train.input_names.size();
  std::vector<std::size_t> columns = columns_named(table, train.input_names);
  if (columns.empty() && table.columns() != inputs) {
    throw InputError(file, 0,
                     fmt::format("has the columns {}, where the training table's inputs are {}",
                                 fmt::join(table.names, ", "), fmt::join(train.input_names, ", ")));
  }
  if (columns.empty()) columns = first_columns(inputs);
  PointTable result{{inputs, cells(table, columns)}, {}};
  if (table.columns() > inputs)
    result.targets = cells(table, columns_named(table, {train.target_name}));
  return result;
}

}  // namespace roadsense
