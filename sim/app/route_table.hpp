#pragma once

#include <string>
#include <vector>

#include "sim/io/table/table_writer.hpp"
#include "sim/predict/prediction.hpp"

namespace roadsense {

/// The travel times that `predict --route` gives, for each field.
class RouteTable {
 public:
  /// Each route is ids between commas. Throws an InputError on one with fewer than two.
  explicit RouteTable(std::vector<std::string> routes);

  /// Times the routes on the prediction's last field, a row each, and returns a line on each.
  std::string add(const Prediction& prediction, TableWriter& table);

 private:
  std::vector<std::string> routes_;
  bool has_header_ = false;
};

}  // namespace roadsense
