#include "sim/cli/result_files.hpp"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "sim/io/output/field_files.hpp"
#include "sim/io/text/text.hpp"
#include "sim/render/map/map_picture.hpp"
#include "sim/study/report/run_findings.hpp"

namespace roadsense {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kSummaryVersion = 1;

void add_figures(Json& object, const std::vector<Figure>& figures) {
  constexpr double kLargestExactInteger = 0x1p53;
  for (const Figure& figure : figures) {
    const bool whole =
        std::abs(figure.value) < kLargestExactInteger && figure.value == std::floor(figure.value);
    object[figure.name] =
        whole ? Json(static_cast<std::int64_t>(figure.value)) : Json(figure.value);
  }
}

std::vector<SpeedBand> bands_of(const Field& field, const Setup& setup) {
  const Prior& prior = *setup.prior;
  std::vector<SpeedBand> bands(field.mean.size());
  for (SegmentIndex s = 0; s < bands.size(); ++s) {
    const SpeedDistribution speed = prior.distribution(s, field.mean[s], field.sd[s]);
    bands[s] = {speed.quantile(0.025), speed.quantile(0.975),
                speed.probability_below(setup.scenario.congested_below * prior.free_flow_kmh[s])};
  }
  return bands;
}

}  // namespace

void write_field_files(StagedFolder& folder, const Setup& setup, const Snapshot& snapshot,
                       const FieldLook& look) {
  const RoadMap& map = *setup.map;
  const std::vector<SpeedBand> bands = bands_of(snapshot.field, setup);
  OutputFile table(folder / "field.csv");
  write_field_csv(table, map.network, snapshot.field, snapshot.truth, look.readings, bands);
  table.finish();
  if (map.projection) {
    OutputFile features(folder / "field.geojson");
    write_field_geojson(features, map, snapshot.field, snapshot.truth, look.time, look.readings,
                        bands);
    features.finish();
  }
  Layer speeds = congestion_layer(look.title, snapshot.field.mean, setup.prior->free_flow_kmh);
  speeds.no_value = "unknown";
  for (std::size_t s = 0; s < look.unknown.size(); ++s) {
    if (look.unknown[s]) speeds.values[s] = NAN;
  }
  const PictureOptions options{.subtitle = setup.scenario.name + ", " + look.time,
                               .light = look.light,
                               .made_up = look.made_up};
  write_file(folder / "map.png", map_picture(map.network, speeds, options));
  if (look.svg) write_file(folder / "map.svg", map_svg(map.network, speeds, options));
}

void write_summary(StagedFolder& folder, std::uint64_t seed, const RunSummary& summary) {
  Json json{{"format_version", kSummaryVersion}, {"seed", seed}};
  add_figures(json, summary.figures);
  for (const auto& [size, count] : summary.group_sizes) {
    json["group_sizes"][std::to_string(size)] = count;
  }
  add_figures(json["seconds"], summary.seconds);
  write_file(folder / "summary.json", json.dump(2) + '\n');
}

bool summary_has(const std::filesystem::path& folder, const std::string& figure_name) {
  const Json json =
      Json::parse(std::ifstream(folder / "summary.json"), nullptr, /*allow_exceptions=*/false);
  return json.contains("format_version") && json.contains(figure_name);
}

void spare_own_file(const std::filesystem::path& file, const std::string& figure_name) {
  if (!exists(file) || summary_has(file.parent_path(), figure_name)) return;
  throw InputError(file, 0,
                   "is no part of the earlier result, and would be overwritten; move it, or choose "
                   "another folder for --out");
}

void print_result(const Console& console, const std::string& name, const RunSummary& summary) {
  const auto value = [&](const char* key) { return figure(summary.figures, key); };
  console.print("{}: {} on {}, {}, {}, {:.1f} s\n", name, counted(value("agents"), "agent"),
                counted(value("segments"), "segment"), counted(value("steps"), "step"),
                counted(value("observations"), "observation"), figure(summary.seconds, "total"));
  if (!std::isnan(value("agent_rmse"))) {
    console.print(
        "a car's own map: agent_rmse {:.2f} km/h (prior {:.2f}), {:.1f}% inside the 95% band\n",
        value("agent_rmse"), value("prior_rmse"), 100 * value("agent_coverage95"));
  }
  if (!std::isnan(value("station_rmse"))) {
    console.print("the stations' map: station_rmse {:.2f} km/h\n", value("station_rmse"));
  }
  if (!std::isnan(value("rmse"))) {
    console.print("the best of all cars' maps, which no car holds: rmse {:.2f} km/h\n",
                  value("rmse"));
  }
  if (const std::string note = sampling_note(summary.figures); !note.empty()) {
    console.print("{}\n", note);
  }
}

}  // namespace roadsense
