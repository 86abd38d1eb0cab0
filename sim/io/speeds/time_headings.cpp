#include "sim/io/speeds/time_headings.hpp"

#include <fmt/format.h>

#include "sim/io/table/columns.hpp"
#include "sim/io/table/usual_names.hpp"
#include "sim/io/text/clock.hpp"
#include "sim/io/text/text.hpp"

namespace roadsense {

std::vector<TimeHeading> time_headings(Cells header) {
  std::vector<TimeHeading> times;
  std::vector<TimeHeading> hours;
  std::optional<double> first_hour;
  for (std::size_t column = 0; column < header.size(); ++column) {
    const std::string& name = header[column];
    if (name.find(':') != std::string::npos && (parse_time_of_day(name) || parse_timestamp(name)))
      times.push_back({column, name});
    const std::size_t digits = std::min(name.find_first_of("0123456789"), name.size());
    const auto hour =
        parse_number(name.substr(digits, name.find_last_of("0123456789") + 1 - digits));
    if (!first_hour && hour <= 1) first_hour = hour;
    if (first_hour && hour == *first_hour + static_cast<double>(hours.size()))
      hours.push_back({column, fmt::format("{}:00", hours.size())});
  }
  if (times.size() > 1 && 2 * times.size() >= header.size()) return times;
  // Else the numbers may be the ids of a wide table.
  const bool has_ids = find_column(header, std::string(usual_names::kSegment) + " id").has_value();
  return hours.size() == 24 && has_ids ? hours : std::vector<TimeHeading>{};
}

}  // namespace roadsense
