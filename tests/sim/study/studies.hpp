#pragma once

#include <map>
#include <roadsense/registry.hpp>
#include <string>
#include <vector>

#include "tests/support/paths.hpp"
#include "tests/support/program.hpp"

namespace roadsense::test {

using Words = std::vector<std::string>;
using CsvRow = std::map<std::string, std::string>;

/// Runs take a few milliseconds, and nothing is learned.
inline constexpr const char* kSmallCity = R"(
network: {generate: {kind: city, segments: 60}}
time: {duration: 20min, step: 1min}
fleet: {agents: 2}
model: {support: 8, kernel: euclidean, mean: 30, signal_sd: 8, local_sd: 4, flicker_sd: 1,
        noise_sd: 3, length_scale: 300m, memory: 30min}
)";

Words operator+(Words first, const Words& second);

std::vector<CsvRow> read_csv(const std::filesystem::path& file);
/// Runs the command line in this process, with the policies of `registry`.
int run_with(const Registry& registry, const Words& arguments);

/// The runs.csv in `folder`.
std::vector<CsvRow> runs_without_timings(const std::filesystem::path& folder);

/// Empty, and the tests marked as skipped, in a build without MPI.
std::optional<Outcome> run_on_ranks(int ranks, const Words& arguments);

}  // namespace roadsense::test
