#pragma once

#include <map>

#include "sim/io/network/gis/directions.hpp"
#include "sim/io/network/gis/feature.hpp"
#include "sim/io/network/gis/properties.hpp"

namespace roadsense {

/// Makes roads of the lines in a GIS layer, whatever file holds it. Faults carry the cause alone.
class LineFeatures {
 public:
  explicit LineFeatures(const NetworkOptions& options);

  void add(Feature& feature);
  /// `crs` is empty where the file states none.
  NetworkDraft finish(const std::string& crs, const Warn& warn);

 private:
  struct Line {
    /// From 1, among all features.
    std::size_t number = 0;
    Properties::Others others;
    /// By OpenStreetMap's rules, until the direction is settled.
    Road road;
    int lanes = 1;
    bool has_highway_tag = false;
    bool oneway_tag_is_plain = false;
    bool is_undirected = false;
    bool is_segment = false;
    std::vector<std::vector<Vertex>> parts;
  };

  void add_parts(const Feature& feature, Line& line);
  void drop_lines_that_are_not_roads();
  bool has_opposite_links() const;
  void settle_directions(const Warn& warn);
  void settle_ids(const Warn& warn);
  void join_by_named_nodes();
  void warn_of_assumed_directions(const std::vector<Way>& ways, const Warn& warn) const;

  const NetworkOptions& options_;
  Properties properties_;
  NetworkDraft draft_;
  std::vector<Line> lines_;
  std::map<std::pair<long long, long long>, Junctions::Id> nodes_;
  std::size_t features_ = 0;
  std::size_t vertices_ = 0;
  bool has_highway_tags_ = false;
  bool is_from_geofabrik_ = false;
  bool states_directions_ = false;
};

}  // namespace roadsense
