#pragma once

#include <roadsense/network.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace roadsense {

/// A table for people to read.
struct TextTable {
  /// May be empty.
  std::string caption;
  /// The first is the header.
  std::vector<std::vector<std::string>> rows;
};

/// A cell with the digits that a reader can use. NaN is a dash.
std::string rounded(double value);

/// With so many decimals. NaN is a dash.
std::string fixed(double value, int decimals);
/// `12,345`.
std::string grouped(double count);
std::string plural(std::string_view noun);
/// In no currency: `12,500` or `7.50`.
std::string money(double amount);
/// `a, b and c`.
std::string listed_with_and(std::span<const std::string> parts);
/// `1 car` or `1,200 cars`.
std::string many(double count, std::string_view noun);
/// `34%`, and `3.4%` below ten.
std::string percent(double share);
/// `40 s`, `7.5 min` or `2.5 h`.
std::string duration_text(double seconds);
std::string length_text(double metres);
/// `Main Street (s12)`, or the id alone.
std::string road_name(const Segment& segment);
/// With an ellipsis in place of what lies beyond so many bytes.
std::string cut_to(std::string text, std::size_t bytes);

/// With columns lined up for a terminal.
std::string aligned(const TextTable& table);

}  // namespace roadsense
