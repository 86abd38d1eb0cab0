#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "sim/io/network/read_network.hpp"
#include "sim/io/probes/probe_records.hpp"
#include "sim/io/speeds/read_speeds.hpp"
#include "sim/scenario/scenario.hpp"
#include "tests/support/paths.hpp"

namespace roadsense::test {

/// A folder of a user's files, read as a scenario there would have them read. `keys` are further
/// keys of the scenario's block, as in `unit: mph, missing: 0`.
class Files : public Scratch {
 public:
  RoadMap network(const std::string& keys);
  RoadMap network_from(const std::string& name, const std::string& text,
                       const std::string& keys = "");
  RoadMap tables(const std::string& segments, const std::string& links,
                 const std::string& keys = "");
  SpeedTable speeds(const RoadMap& map, const std::string& text, const std::string& keys = "");
  ProbeRecords probes(const RoadMap& map, const std::string& text, const std::string& keys = "",
                      ProbeUse use = ProbeUse::speeds);

  /// Of the last reading, a line each.
  std::string warnings;

 private:
  Scenario scenario(const std::string& yaml);
  Warn warn();
};

using Names = std::set<std::string>;

Names ids_of(const RoadMap& map);
/// Each as `from>to`.
Names links_of(const RoadMap& map);
const Segment& segment(const RoadMap& map, const std::string& id);
/// How many were left out for a reason that has these words in it.
std::size_t left_out(const RoadMap& map, const std::string& words);

/// A line a row: its seconds from the first row, then its speeds, with `-` for a missing one.
std::string rows_of(const SpeedTable& table);

/// The message of the InputError that `read` throws, or else "accepted".
std::string fault_of(const std::function<void()>& read);

std::string replaced(std::string text, const std::string& from, const std::string& to);
std::string repeated(const std::string& text, std::size_t times);
std::string gzipped(const std::string& text);
/// Of files, each a name and its content.
std::string zipped(const std::vector<std::pair<std::string, std::string>>& files);

/// OpenStreetMap XML of nodes 1 to 9 in rows of three, 0.001 degrees apart, and these ways.
std::string osm_grid(const std::string& ways);
/// `tags` are `key=value` with `,` between them.
std::string osm_way(long id, const std::vector<long>& nodes, const std::string& tags);

/// A GeoJSON line with these members as its properties, in which ` stands for a double quote,
/// through nodes of osm_grid.
std::string line_feature(const std::string& properties, const std::vector<int>& nodes);
std::string feature_collection(const std::vector<std::string>& features);

}  // namespace roadsense::test

#define CHECK_SAYS(text, words)                                 \
  do {                                                          \
    const std::string said = (text);                            \
    CHECK_MESSAGE(said.find(words) != std::string::npos, said); \
  } while (false)
#define CHECK_REFUSED(read, words) CHECK_SAYS(fault_of([&] { read; }), words)
