#include "sim/io/output/staging.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <roadsense/error.hpp>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

namespace roadsense {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view kLockName = ".roadsense-lock";
constexpr std::string_view kStagingPrefix = ".roadsense-";

/// How the names of the staging areas for one output begin.
std::string staging_prefix(const fs::path& output) {
  return fmt::format("{}{:016x}-", kStagingPrefix, fs::hash_value(output));
}

/// The lock goes last, so that a process which is killed meanwhile leaves what the next can clear.
void remove_staging_area(const fs::path& folder, std::optional<FolderLock>& lock) {
  std::error_code ignored;
  for (fs::directory_iterator entry(folder, ignored), end; entry != end; entry.increment(ignored)) {
    if (entry->path().filename() != kLockName) fs::remove_all(entry->path(), ignored);
  }
  lock.reset();
  fs::remove(folder, ignored);
}

bool still_names(const fs::path& file, int descriptor) {
  struct stat named {};
  struct stat opened {};
  return stat(file.c_str(), &named) == 0 && fstat(descriptor, &opened) == 0 &&
         named.st_ino == opened.st_ino;
}

/// Returns an `errno`, having undone the moves before the one that failed. It makes system calls
/// only, so that the child of a vfork may run it.
int make_moves(const std::vector<Move>& moves) {
  for (auto move = moves.begin(); move != moves.end(); ++move) {
    if (rename(move->from.c_str(), move->to.c_str()) == 0) continue;
    const int error = errno;
    for (auto made = std::reverse_iterator(move); made != moves.rend(); ++made) {
      rename(made->to.c_str(), made->from.c_str());
    }
    return error;
  }
  return 0;
}

/// No system call renames several files, so a child does, in a session that no signal to this
/// process or its group reaches. It borrows our memory, which fork() would have to copy.
[[gnu::noinline]] pid_t start_moves(const std::vector<Move>& moves, int report) {
  const pid_t child = vfork();
  if (child != 0) return child;
  setsid();
  const int error = make_moves(moves);
  _exit(write(report, &error, sizeof error) < 0 ? 1 : 0);
}

/// The outcome comes through a pipe: where SIGCHLD is ignored, an exit status is lost.
int make_moves_in_child(const std::vector<Move>& moves) {
  std::array<int, 2> report{};
  if (pipe2(report.data(), O_CLOEXEC) != 0) return errno;
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  const pid_t child = start_moves(moves, report[1]);
  int error = child < 0 ? errno : EINTR;
  close(report[1]);
  [[maybe_unused]] const auto bytes = read(report[0], &error, sizeof error);
  close(report[0]);
  if (child > 0) waitpid(child, nullptr, 0);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  return error;
}

}  // namespace

void throw_write_error(int error, const fs::path& file) {
  fs::path shown;
  for (const fs::path& part : file) {
    if (!part.string().starts_with(kStagingPrefix)) shown /= part;
  }
  throw std::system_error(error, std::generic_category(), "cannot write " + shown.string());
}

FolderLock::FolderLock(const fs::path& folder) : file_(folder / kLockName) {
  constexpr mode_t kForEveryone = 0666;
  while (true) {
    descriptor_ = open(file_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, kForEveryone);
    error_ = descriptor_ >= 0 && flock(descriptor_, LOCK_EX | LOCK_NB) == 0 ? 0 : errno;
    // The last holder may have removed the file between those two calls.
    if (!held() || still_names(file_, descriptor_)) break;
    close(descriptor_);
  }
  if (held_by_another()) close(std::exchange(descriptor_, -1));
}

FolderLock::~FolderLock() {
  if (descriptor_ < 0) return;
  unlink(file_.c_str());
  close(descriptor_);
}

bool FolderLock::held_by_another() const { return error_ == EWOULDBLOCK; }

void FolderLock::require() const {
  if (held_by_another()) {
    throw InputError(file_.parent_path(), 0,
                     "is locked, since another roadsense is writing there; wait for it to end, or "
                     "choose another folder for --out");
  }
  if (descriptor_ < 0) throw_write_error(error_, file_.parent_path());
}

StagingArea::StagingArea(const fs::path& parent, const fs::path& output) {
  const std::string prefix = staging_prefix(output);
  std::error_code ignored;
  for (fs::directory_iterator entry(parent, ignored), end; entry != end; entry.increment(ignored)) {
    if (!entry->path().filename().string().starts_with(prefix) || entry->is_symlink()) continue;
    std::optional<FolderLock> lock(std::in_place, entry->path());
    if (lock->held()) remove_staging_area(entry->path(), lock);
  }
  // Until it is locked, another process may take it for dead and clear it.
  while (!lock_ || lock_->held_by_another() || !fs::exists(path_)) {
    std::string pattern = parent / (prefix + "XXXXXX");
    if (mkdtemp(pattern.data()) == nullptr) throw_write_error(errno, parent);
    path_ = pattern;
    lock_.emplace(path_);
  }
  lock_->require();
}

StagingArea::~StagingArea() { remove_staging_area(path_, lock_); }

void prepare_replacement(const Move& move) {
  if (!fs::is_regular_file(move.to)) return;
  const int descriptor = open(move.from.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) throw_write_error(errno, move.to);
  fchmod(descriptor, static_cast<mode_t>(fs::status(move.to).permissions() & fs::perms::all));
  const int error = fdatasync(descriptor) == 0 ? 0 : errno;
  close(descriptor);
  if (error != 0) throw_write_error(error, move.to);
}

void move_together(const std::vector<Move>& moves) {
  const int error = moves.size() > 1 ? make_moves_in_child(moves) : make_moves(moves);
  if (error != 0) throw_write_error(error, moves.back().to);
}

}  // namespace roadsense
