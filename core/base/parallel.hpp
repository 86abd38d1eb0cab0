#pragma once

#include <cstddef>
#include <functional>

namespace roadsense {

/// Calls `work(0)` to `work(count - 1)` on the available threads. Each call writes only to its own
/// place, so results do not depend on the number of threads.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work);

/// As parallel_for, over consecutive runs of at most `run` items: `work(first, count)`.
void parallel_runs(std::size_t count, std::size_t run,
                   const std::function<void(std::size_t, std::size_t)>& work);

}  // namespace roadsense
