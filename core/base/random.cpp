#include <roadsense/random.hpp>

#include <boost/random/normal_distribution.hpp>
#include <boost/random/uniform_01.hpp>
#include <boost/random/uniform_int_distribution.hpp>
#include <vector>

namespace roadsense {

Random::Random(std::uint64_t seed, std::string_view concern, std::uint64_t index) {
  // A seed sequence keeps only the low half of each word.
  std::vector<std::uint64_t> words{seed, seed >> 32U, index, index >> 32U};
  for (const unsigned char letter : concern) words.push_back(letter);
  std::seed_seq sequence(words.begin(), words.end());
  engine_.seed(sequence);
}

double Random::uniform() { return boost::random::uniform_01<double>()(engine_); }

double Random::normal() { return boost::random::normal_distribution<double>()(engine_); }

std::size_t Random::below(std::size_t count) {
  return boost::random::uniform_int_distribution<std::size_t>(0, count - 1)(engine_);
}

}  // namespace roadsense
