#pragma once

#include <string>
#include <vector>

#include "sim/io/output/result_files.hpp"
#include "sim/study/budget/mix_check.hpp"
#include "sim/study/report/page.hpp"

namespace roadsense {

/// The answer to a budget in words, tables and pictures.
struct BudgetReport {
  const Setup& setup;
  const BudgetFindings& found;
  /// May be null.
  std::shared_ptr<const Basemap> basemap = {};
  bool no_title = false;

  /// For a terminal.
  std::string text() const;
  /// Of summary.json.
  std::vector<Figure> figures() const;
  /// What it refers to must outlive the files.
  void add_to(ResultFiles& files, const Reproduction& reproduction,
              const std::vector<std::string>& warnings) const;
};

}  // namespace roadsense
