#include "sim/app/unlisted_results.hpp"

#include <fstream>
#include <nlohmann/json.hpp>

namespace roadsense {
namespace {

bool begins_like(const std::filesystem::path& file, std::string_view mark) {
  std::string start(400, '\0');
  std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
  return start.find(mark) != std::string::npos;
}

}  // namespace

std::vector<std::string> files_of_unlisted_result(const std::string& command,
                                                  const std::filesystem::path& folder,
                                                  const nlohmann::ordered_json& index) {
  std::vector<std::string> names;
  const auto always = [&](std::initializer_list<const char*> more) {
    names.insert(names.end(), more.begin(), more.end());
  };
  // Only some results had it, so a user's own file may have its name.
  const auto if_ours = [&](const char* name, std::string_view mark) {
    if (begins_like(folder / name, mark)) names.emplace_back(name);
  };
  constexpr std::string_view kOfAPeriod = R"({"type":"FeatureCollection","start_time":)";
  constexpr std::string_view kChart = R"(role="img" font-family="Roboto)";

  if (command == "compare" && index.contains("program")) {
    always({"study.json", "runs.csv", "ranking.csv", "scenario.yaml", "report.html", "ranking.svg",
            "over-time.svg", "calibration.svg"});
    for (const char* name : {"fleet-size.svg", "bytes-sent.svg", "computing-time.svg"}) {
      if_ours(name, kChart);
    }
    if (index["format_version"] == 1) return names;
    always({"agent-ranking.csv", "curves.csv"});
    if_ours("ranking-within.csv", ",metric,rank,runs,mean,");
    return names;
  }
  if (command == "place" && index.contains("detectors")) {
    always({"summary.json", "scenario.yaml", "detectors.yaml", "detectors.csv", "map.png",
            "error-by-count.csv", "error-by-count.svg", "report.html"});
    if_ours("detectors.geojson", kOfAPeriod);
    return names;
  }
  if (command == "run" && index.contains("steps")) {
    always({"replay.cbor.gz", "metrics.csv", "observations.csv", "scenario.yaml", "report.html",
            "over-time.svg", "calibration.svg"});
    if (index.contains("incidents")) {
      always({"segments.csv", "incidents.csv"});
      if_ours("segments.geojson", kOfAPeriod);
      if_ours("travel-times.csv", "from,to,length_m,free_flow_s,true_s,");
      if_ours("beliefs.csv", "agent,segment,mean,sd\n");
      if_ours("map.svg", "<title>Best of all cars' maps</title>");
    }
  } else if (command == "predict" && index.contains("fields")) {
    if_ours("fields.csv", "time,clock,segment,mean,sd");
    if (index.contains("routes")) always({"travel-times.csv"});
  } else {
    return {};
  }
  always({"summary.json", "field.csv", "map.png"});
  if_ours("field.geojson", R"("units":{"speeds":"km/h"},"features":[)");
  if_ours("field.geojson", R"({"type":"FeatureCollection","features":[)"
                           "\n"
                           R"({"type":"Feature","id":)");
  return names;
}

}  // namespace roadsense
