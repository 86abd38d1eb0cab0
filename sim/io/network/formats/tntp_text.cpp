#include "sim/io/network/formats/tntp_text.hpp"

#include <algorithm>
#include <cmath>
#include <roadsense/error.hpp>

#include "sim/io/text/data_units.hpp"
#include "sim/io/text/input_limits.hpp"
#include "sim/io/text/text.hpp"

namespace roadsense {
namespace {

constexpr std::string_view kSeparators = " \t;";

/// Hands each line to `read`, and puts its place before a fault.
template <class Read>
void for_each_line(std::string_view text, const std::filesystem::path& file, const Read& read) {
  for (std::size_t line = 1; !text.empty(); ++line) {
    const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
    try {
      read(trim(text.substr(0, end)), line);
    } catch (const InputError& cause) {
      throw InputError(file, line, cause.what());
    }
    text.remove_prefix(std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size()));
  }
}

double number_in(std::string_view text, double most = input_limit::kMetres) {
  const std::optional<double> value = parse_number(text);
  if (!value) throw InputError(in_quotes(text) + " is not a number");
  if (std::abs(*value) > most) throw InputError(in_quotes(text) + " is too large");
  return *value;
}

std::int64_t whole_number_in(std::string_view text) {
  const double value = number_in(text, 1e15);
  if (value != std::floor(value)) throw InputError(in_quotes(text) + " is not a whole number");
  return static_cast<std::int64_t>(value);
}

/// The unit that follows the name of a column in a heading, as in `fftt(min)` or `length in km`.
void read_unit(const std::vector<std::string>& words, std::initializer_list<std::string_view> names,
               UnitOf unit_of, std::optional<double>& unit) {
  for (std::size_t i = 0; i + 1 < words.size(); ++i) {
    if (!is_one_of(words[i], names)) continue;
    std::string spelling;
    for (std::size_t next = i + 1; next < std::min(i + 5, words.size()); ++next) {
      if (is_one_of(words[next], {"in", "is", "unit", "units"})) continue;
      if (const std::optional<double> found = unit_of(spelling += words[next])) unit = found;
    }
  }
}

void read_metadata(const std::string& line, TntpNet& net) {
  const std::string value = line.substr(line.find('>') + 1);
  if (line.starts_with("<number of zones>")) net.zones = whole_number_in(value);
  if (line.starts_with("<first thru node>")) net.first_through_node = whole_number_in(value);
  if (line.starts_with("<number of links>")) {
    net.stated_links = whole_number_in(value);
    if (net.stated_links > std::int64_t{input_limit::kSegments}) {
      throw InputError("more than the limit of " + counted(input_limit::kSegments, "segment"));
    }
  }
  const std::vector<std::string> words = words_of(line);
  read_unit(words, {"length", "distance"}, &length_unit_m, net.length_unit_m);
  read_unit(words, {"time", "fftt", "ftime", "fft"}, &time_unit_s, net.time_unit_s);
  read_unit(words, {"speed", "limit"}, &speed_unit_kmh, net.speed_unit_kmh);
}

TntpLink read_link(const std::vector<std::string_view>& fields, std::size_t line) {
  if (fields.size() < 5) {
    throw InputError(
        "a link needs two nodes, a capacity, a length and a free-flow time; is this the _net "
        "file?");
  }
  return {whole_number_in(fields[0]),
          whole_number_in(fields[1]),
          parse_number(fields[2]).value_or(0),
          number_in(fields[3]),
          number_in(fields[4]),
          fields.size() > 7 ? number_in(fields[7]) : 0,
          line};
}

}  // namespace

bool is_tntp_trips(std::string_view start) {
  const std::string lower = lower_case(trim(start.substr(0, 200)));
  const std::vector<std::string_view> words = split(lower, " \t\r\n");
  return lower.starts_with('~') || lower.starts_with("<number of") ||
         lower.starts_with("<total od") ||
         (words.size() > 1 && words[0] == "origin" && parse_number(words[1]));
}

std::vector<TntpTrips> parse_tntp_trips(std::string_view text, const std::filesystem::path& file) {
  std::vector<TntpTrips> cells;
  std::optional<std::int64_t> origin;
  for_each_line(text, file, [&](std::string_view line, std::size_t number) {
    if (line.empty() || line.starts_with('<') || line.starts_with('~')) return;
    const std::vector<std::string_view> fields = split(line, " \t;:");
    const bool is_origin = fields.size() > 1 && lower_case(fields[0]) == "origin";
    if (is_origin) origin = whole_number_in(fields[1]);
    if (!origin)
      throw InputError("a line such as 'Origin 1' must come first; is this the _trips file?");
    if (fields.size() % 2 != 0) throw InputError("trips are written as 'destination : number;'");
    for (std::size_t i = is_origin ? 2 : 0; i < fields.size(); i += 2) {
      cells.push_back(
          {*origin, whole_number_in(fields[i]), number_in(fields[i + 1], HUGE_VAL), number});
    }
  });
  return cells;
}

TntpNet parse_tntp_net(std::string_view text, const std::filesystem::path& file) {
  TntpNet net;
  for_each_line(text, file, [&](std::string_view line, std::size_t number) {
    const std::string lower = lower_case(line);
    if (lower.starts_with("<total od flow>") || lower.starts_with("origin")) {
      throw InputError("this is a table of trips; give the _net file, which has the links");
    }
    if (line.starts_with('<') || line.starts_with('~')) return read_metadata(lower, net);
    const std::vector<std::string_view> fields = split(line, kSeparators);
    if (!fields.empty()) net.links.push_back(read_link(fields, number));
  });
  if (net.links.empty()) throw InputError(file, 0, "has no links; is this the _net file?");
  return net;
}

std::unordered_map<std::int64_t, Point> parse_tntp_nodes(std::string_view text,
                                                         const std::filesystem::path& file) {
  std::unordered_map<std::int64_t, Point> nodes;
  for_each_line(text, file, [&](std::string_view line, std::size_t) {
    const std::vector<std::string_view> fields = split(line, kSeparators);
    if (fields.empty() || line.starts_with('~') || (nodes.empty() && !parse_number(fields[0])))
      return;
    if (fields.size() < 3) throw InputError("a node needs its number, an x and a y");
    nodes[whole_number_in(fields[0])] = {number_in(fields[1]), number_in(fields[2])};
  });
  return nodes;
}

}  // namespace roadsense
