#pragma once

#include <roadsense/simulation.hpp>

#include "tests/support/paths.hpp"

namespace roadsense::test {

/// Four by four junctions for SUMO, A0 to D3, with 200 m between them and signals at B1 and C2. For
/// 20 minutes cars go east along row 1 and north along column C, and vans go west along row 2.
class GridTown : public Scratch {
 public:
  /// More for the configuration, and for its routes.
  explicit GridTown(const std::string& options = "", const std::string& routes = "");

  std::string config() const { return *this / "town.sumocfg"; }
  /// In steps of 15 s. Unless a change says otherwise, its fleet is one detector.
  Simulation simulation(Simulation::Overrides changes = {}) const;
};

}  // namespace roadsense::test
