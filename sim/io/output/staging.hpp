#pragma once

#include <filesystem>
#include <optional>
#include <vector>

// What Outputs is made of: locks, hidden folders to write in, and the move into place.
namespace roadsense {

/// Throws std::system_error for an `errno`. A staged file is named as the user will know it.
[[noreturn]] void throw_write_error(int error, const std::filesystem::path& file);

/// A lock on a folder, which the system gives up when the process dies. It is held on a hidden
/// file, since a network file system shares only the locks of files.
class FolderLock {
 public:
  explicit FolderLock(const std::filesystem::path& folder);
  ~FolderLock();
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;

  bool held() const { return error_ == 0; }
  bool held_by_another() const;
  /// Throws unless the folder is ours to write in. So is one whose file system has no locks.
  void require() const;

 private:
  std::filesystem::path file_;
  int descriptor_ = -1;
  int error_ = 0;
};

/// A hidden folder in `parent`, which is locked while this object lives and removed with it.
class StagingArea {
 public:
  /// It clears the areas that dead processes left for the same `output`, a path from `parent`. It
  /// spares all others, since a lock may hold on one machine only.
  StagingArea(const std::filesystem::path& parent, const std::filesystem::path& output);
  ~StagingArea();
  StagingArea(const StagingArea&) = delete;
  StagingArea& operator=(const StagingArea&) = delete;

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  std::optional<FolderLock> lock_;
};

struct Move {
  std::filesystem::path from;
  std::filesystem::path to;
};

/// An earlier file is given up only for one that is on the disk, and which has its permissions.
void prepare_replacement(const Move& move);

/// Makes the moves in order, all or none. Once the first is made, killing this process does not
/// stop the rest.
void move_together(const std::vector<Move>& moves);

}  // namespace roadsense
