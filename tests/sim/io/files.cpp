#include "tests/sim/io/files.hpp"

#include <fmt/format.h>
#include <zip.h>

#include <fmt/ranges.h>
#include <cmath>

#include "sim/io/text/text.hpp"
#include "sim/scenario/load.hpp"
#include "tests/support/program.hpp"

namespace roadsense::test {

Scenario Files::scenario(const std::string& yaml) {
  warnings.clear();
  return parse_scenario(yaml, *this / "scenario.yaml", {}, {});
}

Warn Files::warn() {
  return [this](const std::string& line) { warnings += line + '\n'; };
}

RoadMap Files::network(const std::string& keys) {
  return read_network(scenario("network: {" + keys + "}").network, warn());
}

RoadMap Files::network_from(const std::string& name, const std::string& text,
                            const std::string& keys) {
  write(name, text);
  return network("file: " + name + ", " + keys);
}

RoadMap Files::tables(const std::string& segments, const std::string& links,
                      const std::string& keys) {
  write("segments.csv", segments);
  write("links.csv", links);
  return network("segments: segments.csv, links: links.csv, " + keys);
}

SpeedTable Files::speeds(const RoadMap& map, const std::string& text, const std::string& keys) {
  write("speeds", text);
  const Scenario s = scenario("network: {generate: city}\ntraffic: {file: speeds, " + keys + "}");
  return read_speeds(s.traffic.recorded.value(), map, warn());
}

ProbeRecords Files::probes(const RoadMap& map, const std::string& text, const std::string& keys,
                           ProbeUse use) {
  const Scenario s = scenario("network: {generate: city}\nprobes: {" + keys + "}");
  const Warn note = warn();
  const ProbeLog log = read_probe_log(write("probes.csv", text), s.probes, map, note);
  return ProbeMatcher(log, map, s.probes.snap_m).records(use, note);
}

Names ids_of(const RoadMap& map) {
  Names ids;
  for (const Segment& one : map.network.segments()) ids.insert(one.id);
  return ids;
}

Names links_of(const RoadMap& map) {
  Names links;
  for (const Link& link : map.network.links()) {
    links.insert(map.network.segment(link.from).id + '>' + map.network.segment(link.to).id);
  }
  return links;
}

const Segment& segment(const RoadMap& map, const std::string& id) {
  return map.network.segment(SegmentName{id}.in(map.network));
}

std::size_t left_out(const RoadMap& map, const std::string& words) {
  std::size_t count = 0;
  for (const LeftOut& loss : map.left_out) {
    if (loss.reason.find(words) != std::string::npos) count += loss.count;
  }
  return count;
}

std::string rows_of(const SpeedTable& table) {
  std::string text;
  for (std::size_t row = 0; row < table.times_s.size(); ++row) {
    text += fmt::format("{}:", table.times_s[row] - table.times_s.front());
    for (const float speed : table.speeds_at(table.times_s[row])) {
      text += std::isnan(speed) ? " -" : fmt::format(" {:.5g}", speed);
    }
    text += '\n';
  }
  return text;
}

std::string fault_of(const std::function<void()>& read) {
  try {
    read();
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
  return text;
}

std::string repeated(const std::string& text, std::size_t times) {
  std::string all;
  all.reserve(text.size() * times);
  for (std::size_t i = 0; i < times; ++i) all += text;
  return all;
}

std::string gzipped(const std::string& text) {
  const Scratch scratch;
  return run_program({"gzip", "--stdout", scratch.write("plain", text)}).out;
}

std::string zipped(const std::vector<std::pair<std::string, std::string>>& files) {
  const Scratch scratch;
  zip* const archive = zip_open((scratch / "a.zip").c_str(), ZIP_CREATE, nullptr);
  for (const auto& [name, text] : files)
    zip_file_add(archive, name.c_str(), zip_source_buffer(archive, text.data(), text.size(), 0), 0);
  zip_close(archive);
  return read_file(scratch / "a.zip");
}

std::string osm_grid(const std::string& ways) {
  std::string xml = "<?xml version='1.0'?>\n<osm version='0.6'>\n";
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 3; ++column) {
      xml += fmt::format("<node id='{}' lat='45.00{}' lon='7.00{}'/>\n", 3 * row + column + 1, row,
                         column);
    }
  }
  return xml + ways + "</osm>\n";
}

std::string osm_way(long id, const std::vector<long>& nodes, const std::string& tags) {
  std::string xml = fmt::format("<way id='{}'>", id);
  for (const long node : nodes) xml += fmt::format("<nd ref='{}'/>", node);
  for (const std::string_view tag : split(tags, ",")) {
    const std::size_t equals = tag.find('=');
    xml += fmt::format("<tag k='{}' v='{}'/>", tag.substr(0, equals), tag.substr(equals + 1));
  }
  return xml + "</way>\n";
}

std::string line_feature(const std::string& properties, const std::vector<int>& nodes) {
  std::vector<std::string> positions;
  positions.reserve(nodes.size());
  for (const int node : nodes)
    positions.push_back(fmt::format("[7.00{},45.00{}]", (node - 1) % 3, (node - 1) / 3));
  return fmt::format(R"({{"type":"Feature","properties":{{{}}},)"
                     R"("geometry":{{"type":"LineString","coordinates":[{}]}}}})",
                     replaced(properties, "`", "\""), fmt::join(positions, ","));
}

std::string feature_collection(const std::vector<std::string>& features) {
  return fmt::format(R"({{"type":"FeatureCollection","features":[{}]}})",
                     fmt::join(features, ",\n"));
}

}  // namespace roadsense::test
