// Changing bytes at random mostly breaks a file's syntax, and seldom makes a number extreme.
#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <random>
#include <string>

#include "tests/fuzz/fuzz.hpp"

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);

/// Every third change puts an extreme number in the place of one of the input's.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t max_size, unsigned seed) {
  constexpr std::array kExtremes{"0",
                                 "-0",
                                 "1",
                                 "-1",
                                 "2",
                                 "90",
                                 "-180",
                                 "1e-9",
                                 "1e-320",
                                 "1e9",
                                 "1e18",
                                 "1e39",
                                 "1e308",
                                 "-1e308",
                                 "1e999",
                                 "nan",
                                 "inf",
                                 "65536",
                                 "2147483648",
                                 "4294967296",
                                 "9223372036854775807",
                                 "-9223372036854775808"};
  std::minstd_rand random(seed);
  std::string text(roadsense::fuzz::as_text(data, size));
  const std::size_t digit = text.find_first_of("0123456789", random() % (size + 1));
  if (digit == std::string::npos || random() % 3 != 0)
    return LLVMFuzzerMutate(data, size, max_size);
  const char* const numeral = "0123456789.";
  const std::size_t start = text.find_last_not_of(numeral, digit) + 1;
  text.replace(start, text.find_first_not_of(numeral, digit) - start,
               kExtremes.at(random() % kExtremes.size()));
  text.resize(std::min(text.size(), max_size));
  std::ranges::copy(text, data);
  return text.size();
}
