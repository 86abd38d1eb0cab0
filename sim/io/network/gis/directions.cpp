#include "sim/io/network/gis/directions.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/io/table/header.hpp"
#include "sim/io/text/text.hpp"

namespace roadsense {
namespace {

/// A table with gaps in this column is saved with its whole numbers as 1.0.
std::string code_of(const std::string& value) {
  const std::optional<double> number = parse_number(value);
  return number ? fmt::format("{}", *number) : bare_name(trim(value));
}

std::optional<Direction> plain_meaning(const std::string& code) {
  if (code.empty()) return Direction::unstated;
  if (is_one_of(code, {"1", "yes", "y", "true", "ft", "fromto", "forward", "with", "positive", "+",
                       "ab", "oneway", "indirection"}))
    return Direction::forward;
  if (is_one_of(code, {"-1", "tf", "tofrom", "backward", "reverse", "against", "negative", "-",
                       "ba", "opposite", "inoppositedirection"}))
    return Direction::backward;
  if (is_one_of(code, {"0", "no", "false", "b", "both", "bothways", "bothdirections", "twoway",
                       "tw", "bidirectional", "reversible", "alternating"}))
    return Direction::both;
  if (is_one_of(code, {"closed", "nv"})) return Direction::closed;
  return std::nullopt;
}

}  // namespace

void DirectionReader::note(const std::string& value) {
  constexpr std::size_t kMoreThanAnyCodeList = 100;
  if (seen_.size() < kMoreThanAnyCodeList) seen_.insert(code_of(value));
}

std::optional<Direction> DirectionReader::read(const std::string& value) const {
  const std::string code = code_of(value);
  for (const auto& [codes, direction] : {std::pair{&given_.forward, Direction::forward},
                                         {&given_.backward, Direction::backward},
                                         {&given_.both, Direction::both},
                                         {&given_.closed, Direction::closed}}) {
    if (std::ranges::count(*codes, code, code_of) > 0) return direction;
  }
  if (!is_one_of(code, {"f", "t", "n"})) return plain_meaning(code);
  const bool has_code_for_both = std::ranges::any_of(seen_, [](const std::string& other) {
    return other.empty() || plain_meaning(other) == Direction::both;
  });
  if (code == "n") {
    // Esri's "no travel", or else just "no".
    const bool is_esri = seen_.contains("ft") || seen_.contains("tf") || seen_.contains("b");
    return is_esri && has_code_for_both && !seen_.contains("y") ? Direction::closed
                                                                : Direction::both;
  }
  // By themselves, they may as well be true and false.
  if (!has_code_for_both && !seen_.contains("n")) return std::nullopt;
  return code == "f" ? Direction::forward : Direction::backward;
}

bool DirectionReader::are_all_directions() const {
  const auto is_settled = [&](const std::string& code) { return read(code).has_value(); };
  const auto is_telling = [](const std::string& code) { return !code.empty() && code != "n"; };
  return std::ranges::all_of(seen_, is_settled) && std::ranges::any_of(seen_, is_telling);
}

}  // namespace roadsense
