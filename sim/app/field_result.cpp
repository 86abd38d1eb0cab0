#include "sim/app/field_result.hpp"

#include <cmath>

#include "sim/io/output/field_files.hpp"
#include "sim/render/map/map_picture.hpp"

namespace roadsense {
namespace {

std::vector<SpeedBand> bands_of(const Field& field, const Setup& setup) {
  const Prior& prior = *setup.prior;
  std::vector<SpeedBand> bands(field.mean.size());
  for (SegmentIndex s = 0; s < bands.size(); ++s) {
    const SpeedDistribution speed = prior.distribution(s, field.mean[s], field.sd[s]);
    bands[s] = {speed.quantile(0.025), speed.quantile(0.975),
                speed.probability_below(setup.scenario.congested_below * setup.free_flow_kmh[s])};
  }
  return bands;
}

}  // namespace

void add_field_files(ResultFiles& files, const Setup& setup, const Snapshot& snapshot,
                     const FieldLook& look) {
  const RoadMap& map = *setup.map;
  const auto bands = std::make_shared<std::vector<SpeedBand>>(bands_of(snapshot.field, setup));
  files.add_table("field.csv", [&, look, bands](TableWriter& table) {
    write_field_table(table, map.network, snapshot.field, snapshot.truth, look.readings, *bands);
  });
  if (map.projection) {
    files.add("field.geojson", [&, look, bands](std::ostream& out) {
      write_field_geojson(out, map, snapshot.field, snapshot.truth, look.time, look.readings,
                          *bands);
    });
  }
  Layer speeds = congestion_layer(look.title, snapshot.field.mean, setup.free_flow_kmh);
  speeds.no_value = "unknown";
  for (std::size_t s = 0; s < look.unknown.size(); ++s) {
    if (look.unknown[s]) speeds.values[s] = NAN;
  }
  const PictureOptions options{.subtitle = setup.scenario.name + ", " + look.time,
                               .light = look.light,
                               .caveat = look.caveat,
                               .basemap = look.basemap};
  files.add("map.png",
            [=, &map](std::ostream& out) { out << map_picture(map.network, speeds, options); });
  if (!look.svg) return;
  files.add("map.svg",
            [=, &map](std::ostream& out) { out << map_svg(map.network, speeds, options); });
}

}  // namespace roadsense
