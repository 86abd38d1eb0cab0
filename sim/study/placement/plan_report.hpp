#pragma once

#include <optional>
#include <string>

#include "sim/study/placement/plan_check.hpp"
#include "sim/study/report/page.hpp"

namespace roadsense {

/// A plan of detectors in words, tables and pictures.
struct PlanReport {
  const Setup& setup;
  const DetectorPlan& plan;
  const std::optional<PlanCheck>& check;
  /// May be null.
  std::shared_ptr<const Basemap> basemap = {};
  bool no_title = false;

  /// What the model expects, in a sentence.
  std::string expectation() const;
  /// Empty unless the model has had nothing to learn from.
  std::string caution() const;
  /// How the plan did on the true speeds, or why it was not tried.
  std::string outcome() const;
  /// What it refers to must outlive the files.
  void add_to(ResultFiles& files, const Reproduction& reproduction, bool light,
              const std::vector<std::string>& warnings) const;
  Page page(std::span<const std::string> warnings) const;
};

}  // namespace roadsense
