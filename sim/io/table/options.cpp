#include "sim/io/table/options.hpp"

namespace roadsense {

std::vector<std::string> ColumnNames::of_readings() const {
  std::vector<std::string> names{segment, speed, travel_time, agent == kNoColumn ? "" : agent,
                                 noise,   type};
  names.insert(names.end(), time.begin(), time.end());
  std::erase(names, "");
  return names;
}

std::vector<std::string> ColumnNames::of_places() const {
  std::vector<std::string> names{
      id, heading == kNoColumn ? "" : heading, line, point, way, from_node, to_node};
  for (const PositionNames* place : {static_cast<const PositionNames*>(this), &start, &end})
    names.insert(names.end(), {place->latitude, place->longitude, place->x, place->y});
  std::erase(names, "");
  return names;
}

}  // namespace roadsense
