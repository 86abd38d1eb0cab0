#include "sim/study/report/text_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace roadsense {
namespace {

std::size_t characters(const std::string& utf8) {
  return std::count_if(utf8.begin(), utf8.end(), [](char byte) { return (byte & 0xC0) != 0x80; });
}

}  // namespace

std::string rounded(double value) {
  if (std::isnan(value)) return "-";
  if (value == std::round(value) || std::abs(value) >= 1000) return fmt::format("{:.0f}", value);
  return std::abs(value) >= 1 ? fmt::format("{:.2f}", value) : fmt::format("{:#.3g}", value);
}

std::string fixed(double value, int decimals) {
  if (std::isnan(value)) return "-";
  const bool nothing = std::abs(value) < 0.5 * std::pow(10, -decimals);
  return fmt::format("{:.{}f}", nothing ? 0.0 : value, decimals);
}

std::string grouped(double count) {
  std::string text = fixed(count, 0);
  for (std::size_t end = text.size(); end > 3; end -= 3) text.insert(end - 3, 1, ',');
  return text;
}

std::string plural(std::string_view noun) {
  return fmt::format("{}{}", noun, noun.ends_with('s') || noun.ends_with('x') ? "es" : "s");
}

std::string many(double count, std::string_view noun) {
  return grouped(count) + ' ' + (count == 1 ? std::string(noun) : plural(noun));
}

std::string money(double amount) {
  return amount >= 100 || amount == std::round(amount) ? grouped(amount) : fixed(amount, 2);
}

std::string listed_with_and(std::span<const std::string> parts) {
  std::string text;
  for (std::size_t i = 0; i < parts.size(); ++i)
    text += (i == 0 ? "" : i + 1 < parts.size() ? ", " : " and ") + parts[i];
  return text;
}

std::string percent(double share) {
  const bool near_an_end = std::abs(share) < 0.0995 || (share >= 0.995 && share < 1);
  return fixed(100 * share, near_an_end && share != 0 ? 1 : 0) + '%';
}

std::string duration_text(double seconds) {
  if (seconds < 59.5) return fixed(seconds, 0) + " s";
  if (seconds < 7200) return fixed(seconds / 60, seconds < 597 ? 1 : 0) + " min";
  return fixed(seconds / 3600, 1) + " h";
}

std::string length_text(double metres) {
  return (metres < 9950 ? fixed(metres / 1000, 1) : grouped(metres / 1000)) + " km";
}

std::string road_name(const Segment& segment) {
  return segment.name.empty() ? segment.id : fmt::format("{} ({})", segment.name, segment.id);
}

std::string cut_to(std::string text, std::size_t bytes) {
  if (text.size() <= bytes) return text;
  while (bytes > 0 && (text[bytes] & 0xC0) == 0x80) --bytes;
  return text.substr(0, bytes) + "…";
}

std::string aligned(const TextTable& table) {
  std::vector<std::size_t> widths(table.rows.front().size());
  for (const auto& row : table.rows) {
    for (std::size_t c = 0; c < row.size(); ++c)
      widths[c] = std::max(widths[c], characters(row[c]));
  }
  std::string text = table.caption.empty() ? "" : table.caption + '\n';
  for (const auto& row : table.rows) {
    for (std::size_t c = 0; c + 1 < row.size(); ++c) {
      text += row[c] + std::string(widths[c] - characters(row[c]) + 2, ' ');
    }
    text += row.back() + '\n';
  }
  return text;
}

}  // namespace roadsense
