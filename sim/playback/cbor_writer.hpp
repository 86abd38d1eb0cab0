#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace roadsense {

/// Writes CBOR item by item. A tree of JSON nodes would take most of a small run's time.
class CborWriter {
 public:
  std::string bytes;

  /// So many items follow.
  void list(std::size_t count) { head(kList, count); }
  /// Keys and values follow, until `end`.
  void map() { bytes += '\xBF'; }
  void end() { bytes += '\xFF'; }
  CborWriter& key(std::string_view name) {
    text(name);
    return *this;
  }

  void text(std::string_view words) {
    head(kText, words.size());
    bytes += words;
  }
  void binary(std::string_view data) {
    head(kBinary, data.size());
    bytes += data;
  }
  void flag(bool value) { bytes += value ? '\xF5' : '\xF4'; }
  void count(std::uint64_t value) { head(kUnsigned, value); }
  void number(double value) {
    bytes += '\xFB';
    big_endian(std::bit_cast<std::uint64_t>(value), 8);
  }
  /// The nearest whole number, or null for what is not finite.
  void rounded(double value) {
    if (!(std::abs(value) < 0x1p62)) {
      bytes += '\xF6';
      return;
    }
    const auto whole = static_cast<std::int64_t>(value + std::copysign(0.5, value));
    head(whole < 0 ? kNegative : kUnsigned, whole < 0 ? -1 - whole : whole);
  }

  void counts(std::span<const std::uint32_t> values) {
    list(values.size());
    for (const std::uint32_t value : values) count(value);
  }
  void rounded(std::span<const double> values, double factor) {
    list(values.size());
    for (const double value : values) rounded(factor * value);
  }

 private:
  enum Major : std::uint8_t {
    kUnsigned = 0x00,
    kNegative = 0x20,
    kBinary = 0x40,
    kText = 0x60,
    kList = 0x80
  };

  void big_endian(std::uint64_t value, unsigned size) {
    while (size-- > 0) bytes += static_cast<char>(value >> (8 * size));
  }

  void head(Major major, std::uint64_t value) {
    if (value < 24) return big_endian(major + value, 1);
    const unsigned power = value <= 0xFF ? 0 : value <= 0xFFFF ? 1 : value <= 0xFFFF'FFFF ? 2 : 3;
    bytes += static_cast<char>(major + 24 + power);
    big_endian(value, 1U << power);
  }
};

}  // namespace roadsense
