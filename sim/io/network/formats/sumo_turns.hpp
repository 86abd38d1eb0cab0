#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/road/junctions.hpp"
#include "sim/io/text/xml.hpp"

namespace roadsense {
/// Gathers what a SUMO network says of its turns: lanes, right of way, signal programs, and the
/// ways across the junctions.
class SumoTurns {
 public:
  /// For every element of the file.
  void note(const XmlElement& element);
  /// A connection that cars may take, from the lane with that place among those open to them.
  void add(const XmlElement& connection, std::size_t lane);
  std::vector<StatedTurn> finish() const;

 private:
  struct Program {
    double offset_s = 0;
    /// Each one's duration, and its letter for each connection.
    std::vector<std::pair<double, std::string>> phases;
  };
  struct InnerLane {
    double length_m = 0;
    double speed_kmh = 0;
    std::string next;
  };
  struct Connections {
    StatedTurn turn;
    std::string via;
    std::string program;
    std::vector<std::size_t> places_in_program;
  };

  static SignalPlan plan_of(const Program& program, const std::vector<std::size_t>& places);

  std::unordered_map<std::string, Program> programs_;
  Program* program_ = nullptr;
  std::unordered_map<std::string, InnerLane> inner_lanes_;
  std::map<std::pair<std::string, std::string>, Connections> turns_;
};

}  // namespace roadsense
