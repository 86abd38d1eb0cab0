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
    append(1,
           [&](char* at) { return put_bytes(at, 0xFB, std::bit_cast<std::uint64_t>(value), 8); });
  }
  /// The nearest whole number, or null for what is not finite.
  void rounded(double value) {
    append(1, [&](char* at) { return put_rounded(at, value); });
  }

  void counts(std::span<const std::uint32_t> values) {
    list(values.size());
    for (const std::uint32_t value : values) count(value);
  }
  void rounded(std::span<const double> values, double factor) {
    list(values.size());
    append(values.size(), [&](char* at) {
      for (const double value : values) at = put_rounded(at, factor * value);
      return at;
    });
  }

 private:
  enum Major : std::uint8_t {
    kUnsigned = 0x00,
    kNegative = 0x20,
    kBinary = 0x40,
    kText = 0x60,
    kList = 0x80
  };

  /// `put` writes so many numbers, and returns where they end, as the next three do.
  template <typename Put>
  void append(std::size_t numbers, const Put& put) {
    constexpr std::size_t kLongest = 9;
    if (spare_.size() < kLongest * numbers) spare_.resize(kLongest * numbers);
    bytes.append(spare_.data(), put(spare_.data()) - spare_.data());
  }

  static char* put_bytes(char* at, unsigned first, std::uint64_t value, unsigned size) {
    *at++ = static_cast<char>(first);
    while (size-- > 0) *at++ = static_cast<char>(value >> (8 * size));
    return at;
  }

  static char* put_head(char* at, Major major, std::uint64_t value) {
    if (value < 24) return put_bytes(at, major + value, 0, 0);
    if (value <= 0xFF) return put_bytes(at, major + 24, value, 1);
    if (value <= 0xFFFF) return put_bytes(at, major + 25, value, 2);
    return value <= 0xFFFF'FFFF ? put_bytes(at, major + 26, value, 4)
                                : put_bytes(at, major + 27, value, 8);
  }

  static char* put_rounded(char* at, double value) {
    if (!(std::abs(value) < 0x1p62)) return put_bytes(at, 0xF6, 0, 0);
    const auto whole = static_cast<std::int64_t>(value + std::copysign(0.5, value));
    return put_head(at, whole < 0 ? kNegative : kUnsigned, whole < 0 ? -1 - whole : whole);
  }

  void head(Major major, std::uint64_t value) {
    append(1, [&](char* at) { return put_head(at, major, value); });
  }

  std::string spare_;
};

}  // namespace roadsense
