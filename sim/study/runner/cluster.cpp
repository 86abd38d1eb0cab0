#include "sim/study/runner/cluster.hpp"

#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <future>
#include <mutex>
#include <optional>
#include <roadsense/error.hpp>
#include <thread>

#include "core/base/parallel.hpp"

#ifdef ROADSENSE_MPI
#include <mpi.h>
#endif

namespace roadsense {
namespace {

/// The value of the first of these variables that is set.
std::optional<long> from_launcher(std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (const char* value = std::getenv(name)) return std::strtol(value, nullptr, 10);
  }
  return std::nullopt;
}

/// Where a thread gets its jobs and leaves their results.
class JobQueue {
 public:
  virtual ~JobQueue() = default;
  /// The job count or more once none is left.
  virtual std::size_t next() = 0;
  virtual void submit(std::size_t job, const std::string& result) = 0;
};

class LeaderQueue final : public JobQueue {
 public:
  explicit LeaderQueue(const Jobs& jobs) : jobs_(jobs) {}

  std::size_t next() override { return next_++; }
  void submit(std::size_t job, const std::string& result) override {
    const std::lock_guard lock(mutex_);
    jobs_.take(job, result);
  }

 private:
  const Jobs& jobs_;
  std::atomic<std::size_t> next_ = 0;
  std::mutex mutex_;
};

void work_on_all_threads(const Jobs& jobs, JobQueue& queue) {
  const std::size_t threads = std::min<std::size_t>(
      tbb::this_task_arena::max_concurrency(),
      tbb::global_control::active_value(tbb::global_control::parameter::max_allowed_parallelism));
  std::atomic<bool> broken = false;
  parallel_for(threads, [&](std::size_t) {
    try {
      for (std::size_t job = 0; !broken && (job = queue.next()) < jobs.count;) {
        queue.submit(job, jobs.work(job));
      }
    } catch (...) {
      broken = true;
      throw;
    }
  });
}

}  // namespace

Cluster::Launch Cluster::launch() {
  const auto rank = from_launcher({"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK"});
  const auto count = from_launcher({"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"});
  if (!rank) return Launch::alone;
  if (count) return *count > 1 ? Launch::with_others : Launch::alone;
  return *rank > 0 ? Launch::with_others : Launch::unknown;
}

#ifdef ROADSENSE_MPI
namespace {

/// The last use of MPI ended in an exception.
std::atomic<bool> left_by_fault = false;

/// MPI starts once in a process, so it ends only with the process. Whoever started it ends it.
void start_mpi() {
  int started = 0;
  int ended = 0;
  int threading = 0;
  MPI_Initialized(&started);
  MPI_Finalized(&ended);
  if (ended != 0) throw std::runtime_error("this process has already finalised MPI");
  if (started == 0) {
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &threading);
    std::atexit([] {
      int finalised = 0;
      MPI_Finalized(&finalised);
      // Finalising waits for the others, who may wait for us. On a fault the launcher ends them.
      if (finalised == 0 && !left_by_fault) MPI_Finalize();
    });
  }
  MPI_Query_thread(&threading);
  if (threading < MPI_THREAD_SERIALIZED) throw std::runtime_error("this MPI allows no threads");
}

enum Tag { kAsk, kJob, kResult, kLeave };

class FollowerQueue final : public JobQueue {
 public:
  std::size_t next() override {
    const std::lock_guard lock(mutex_);
    std::uint64_t job = 0;
    MPI_Sendrecv(nullptr, 0, MPI_UINT64_T, 0, kAsk, &job, 1, MPI_UINT64_T, 0, kJob, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    return job;
  }
  void submit(std::size_t job, const std::string& result) override {
    const std::lock_guard lock(mutex_);
    const std::string message = std::to_string(job) + ' ' + result;
    MPI_Send(message.data(), static_cast<int>(message.size()), MPI_CHAR, 0, kResult,
             MPI_COMM_WORLD);
  }

 private:
  std::mutex mutex_;
};

/// Polls, because a blocking receive would spin on a core that the jobs need.
std::optional<MPI_Status> await_message(const std::atomic<bool>& abandoned) {
  while (!abandoned) {
    int arrived = 0;
    MPI_Status status;
    MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &arrived, &status);
    if (arrived != 0) return status;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return std::nullopt;
}

void serve(JobQueue& queue, std::size_t followers, const std::atomic<bool>& abandoned) {
  while (followers > 0) {
    const auto status = await_message(abandoned);
    if (!status) return;
    int size = 0;
    MPI_Get_count(&*status, MPI_CHAR, &size);
    std::string message(size, '\0');
    MPI_Recv(message.data(), size, MPI_CHAR, status->MPI_SOURCE, status->MPI_TAG, MPI_COMM_WORLD,
             MPI_STATUS_IGNORE);
    if (status->MPI_TAG == kAsk) {
      const std::uint64_t job = queue.next();
      MPI_Send(&job, 1, MPI_UINT64_T, status->MPI_SOURCE, kJob, MPI_COMM_WORLD);
    } else if (status->MPI_TAG == kResult) {
      queue.submit(std::stoull(message), message.substr(message.find(' ') + 1));
    } else {
      --followers;
    }
  }
}

void lead(const Jobs& jobs, std::size_t followers) {
  LeaderQueue queue(jobs);
  std::atomic<bool> abandoned = false;
  auto server = std::async(std::launch::async, [&] { serve(queue, followers, abandoned); });
  try {
    work_on_all_threads(jobs, queue);
  } catch (...) {
    abandoned = true;
    throw;
  }
  server.get();
}

void follow(const Jobs& jobs) {
  FollowerQueue queue;
  work_on_all_threads(jobs, queue);
  MPI_Send(nullptr, 0, MPI_CHAR, 0, kLeave, MPI_COMM_WORLD);
}

}  // namespace

bool Cluster::built_with_mpi() { return true; }

Cluster::Cluster() {
  if (launch() == Launch::alone) return;
  start_mpi();
  int rank = 0;
  int count = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &count);
  ranks_.rank = rank;
  ranks_.count = count;
  ranks_.sum = [](std::span<double> numbers) {
    MPI_Allreduce(MPI_IN_PLACE, numbers.data(), static_cast<int>(numbers.size()), MPI_DOUBLE,
                  MPI_SUM, MPI_COMM_WORLD);
  };
}

Cluster::~Cluster() { left_by_fault = std::uncaught_exceptions() > 0; }

std::string Cluster::broadcast(std::string text) const {
  if (ranks_.count == 1) return text;
  int size = static_cast<int>(text.size());
  MPI_Bcast(&size, 1, MPI_INT, 0, MPI_COMM_WORLD);
  text.resize(size);
  MPI_Bcast(text.data(), size, MPI_CHAR, 0, MPI_COMM_WORLD);
  return text;
}

void Cluster::share(const Jobs& jobs) const {
  if (leads()) {
    lead(jobs, ranks_.count - 1);
  } else {
    follow(jobs);
  }
}

#else

bool Cluster::built_with_mpi() { return false; }

Cluster::Cluster() {
  if (launch() == Launch::with_others) {
    throw InputError(
        "this build cannot run as one of several tasks of mpirun or srun: use -DROADSENSE_MPI=ON");
  }
}

Cluster::~Cluster() = default;

std::string Cluster::broadcast(std::string text) const { return text; }

void Cluster::share(const Jobs& jobs) const {
  LeaderQueue queue(jobs);
  work_on_all_threads(jobs, queue);
}

#endif

}  // namespace roadsense
