#pragma once

#include <array>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "sim/engine/observer.hpp"

namespace roadsense::bench {

using Changes = std::vector<std::pair<std::string, std::string>>;

/// A scenario by path or name, with `changes` as for `--set`, read and learned.
std::shared_ptr<const Setup> prepare(const std::string& scenario, const Changes& changes,
                                     const Registry& registry = Registry());

/// Gives back what earlier cases have freed, and has Linux count the peak from here.
void reset_peak_memory();
double peak_memory_gb();

struct Measured {
  /// Those of the summary.
  std::map<std::string, double> figures;
  /// All times are processor time, unless they say wall.
  double setup_s = 0;
  double fusion_wall_s = 0;
  /// For each tenth of the run: the mean time of a step, and the peak memory so far.
  std::array<double, 10> step_wall_s{};
  std::array<double, 10> step_s{};
  std::array<double, 10> peak_gb{};

  /// Of a run on `Threads::mostly_two`. Other programs on the machine spoil it.
  double two_thread_gain() const { return (step_wall_s[7] + step_wall_s[9]) / 2 / step_wall_s[8]; }
};

/// Even with `mostly_two`, the eighth and the last tenth run on one.
enum class Threads { one, mostly_two };
Measured measure(const std::string& scenario, const Changes& changes,
                 Threads threads = Threads::one);

}  // namespace roadsense::bench
