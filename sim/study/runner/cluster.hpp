#pragma once

#include <functional>
#include <string>

#include "core/base/ranks.hpp"

namespace roadsense {

/// Numbered pieces of work whose results are text.
struct Jobs {
  std::size_t count = 0;
  /// Runs on any thread of any process.
  std::function<std::string(std::size_t)> work;
  /// Runs on the leader, one call at a time, as each job ends.
  std::function<void(std::size_t, const std::string&)> take;
};

/// The processes that a launcher such as mpirun or srun started together. With no launcher, or one
/// task, it is this process alone, and MPI is never started. A process has one at a time, and all
/// processes make the same calls in the same order.
class Cluster {
 public:
  enum class Launch { alone, with_others, unknown };

  Cluster();
  ~Cluster();
  Cluster(const Cluster&) = delete;
  Cluster& operator=(const Cluster&) = delete;

  static bool built_with_mpi();
  /// As far as the launcher's variables tell.
  static Launch launch();

  /// The one process that prints and writes files.
  bool leads() const { return ranks_.rank == 0; }
  const Ranks& ranks() const { return ranks_; }

  /// Gives every process the leader's `text`.
  std::string broadcast(std::string text) const;
  /// Hands each job to the next free thread of any process, and returns when all have ended.
  void share(const Jobs& jobs) const;

 private:
  Ranks ranks_;
};

}  // namespace roadsense
