#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <initializer_list>
#include <roadsense/error.hpp>
#include <string_view>

namespace roadsense::fuzz {

inline std::string_view as_text(const std::uint8_t* data, std::size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

/// For a reader of files: puts the input into one, in the fuzzer's own folder.
inline const char* as_file(std::string_view text, const char* name = "input") {
  // Writing over a file makes some file systems wait for the disk.
  std::filesystem::remove(name);
  std::ofstream(name, std::ios::binary) << text;
  return name;
}

/// For a format of several files, which form feeds part in the input. The last ones may be missing.
inline void as_files(std::string_view text, std::initializer_list<const char*> names) {
  for (const char* name : names) {
    const std::string_view part = text.substr(0, text.find('\f'));
    if (text.empty()) {
      std::filesystem::remove(name);
    } else {
      as_file(part, name);
    }
    text.remove_prefix(std::min(part.size() + 1, text.size()));
  }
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
