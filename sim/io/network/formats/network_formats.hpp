#pragma once

#include "sim/io/network/network_draft.hpp"

// A reader for each format of network. An InputError that names no file gains it from the caller.
namespace roadsense {

NetworkDraft read_segment_tables(const NetworkOptions& options, const Warn& warn);
NetworkDraft read_sumo_net(const NetworkOptions& options, const Warn& warn);
NetworkDraft read_osm(const NetworkOptions& options, const Warn& warn);
NetworkDraft read_graphml(const NetworkOptions& options, const Warn& warn);
NetworkDraft read_gmns(const NetworkOptions& options, const Warn& warn);
NetworkDraft read_matsim(const NetworkOptions& options, const Warn& warn);
/// A table with a line in well-known text in each row, read as a GIS layer.
NetworkDraft read_line_table(const NetworkOptions& options, const Warn& warn);
NetworkDraft read_tntp(const NetworkOptions& options, const Warn& warn);
NetworkDraft read_geojson(const NetworkOptions& options, const Warn& warn);
/// A Shapefile or a GeoPackage.
NetworkDraft read_gis_layer(const NetworkOptions& options, const Warn& warn);

}  // namespace roadsense
