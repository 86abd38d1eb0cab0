#pragma once

#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <roadsense/error.hpp>
#include <string_view>

namespace roadsense::fuzz {

inline std::string_view as_text(const std::uint8_t* data, std::size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

/// For a reader of files: puts the input into one, in the fuzzer's own folder.
inline const char* as_file(const std::uint8_t* data, std::size_t size) {
  // Writing over a file makes some file systems wait for the disk.
  std::filesystem::remove("input");
  std::ofstream("input", std::ios::binary) << as_text(data, size);
  return "input";
}

/// Nine junctions near 45 N, 7 E. `run` copies it into the fuzzer's own folder.
inline constexpr const char* kTown = "town.osm";

/// A broken promise is a finding, as a crash is.
inline void expect(bool holds) {
  if (!holds) std::abort();
}

/// Finite is not enough: sums, squares and counts of steps must stay in range too.
inline void expect_moderate(double number) { expect(std::abs(number) < 1e13); }

/// Refusing bad input is right. Any other exception is a finding.
template <class Parse>
void allow_refusal(const Parse& parse) {
  try {
    parse();
  } catch (const InputError&) {
  }
}

}  // namespace roadsense::fuzz
