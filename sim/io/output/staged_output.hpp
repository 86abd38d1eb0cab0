#pragma once

#include <filesystem>
#include <list>
#include <optional>
#include <string>
#include <vector>

#include "sim/io/output/output_file.hpp"
#include "sim/io/output/staging.hpp"

namespace roadsense {

class Outputs;

/// Lets Outputs alone make what follows, so that no output escapes its checks.
class OutputPermit {
  friend class Outputs;
  explicit OutputPermit() = default;
};

/// A file that the user named outright. It replaces whatever has that name, or is behind that link.
class StagedFile {
 public:
  StagedFile(OutputPermit /*permit*/, const std::filesystem::path& destination);

  /// Where to write. It has the destination's file name.
  std::filesystem::path path();
  /// Keeps the file that this one replaces beside it, as NAME.earlier-1.ENDING or the next number.
  /// Returns that path, which is empty if nothing is replaced.
  std::filesystem::path keep_earlier();

 private:
  friend class Outputs;
  void add_moves(std::vector<Move>& moves);

  std::filesystem::path name_;
  /// With links followed.
  std::filesystem::path destination_;
  std::filesystem::path earlier_;
  bool is_stream_;
  std::optional<StagingArea> area_;
};

/// A result of several files, in a folder that may hold the user's own files too. It is locked.
class StagedFolder {
 public:
  StagedFolder(OutputPermit /*permit*/, Outputs& outputs, const std::filesystem::path& destination);

  /// Names the files of the result that is there. They alone are replaced or removed.
  void replace(const std::vector<std::string>& earlier);
  const std::vector<std::string>& earlier() const { return earlier_; }
  /// Declares a file of the new result. Throws an InputError if a user's own has its name.
  void claim(const std::string& name);

  /// Where to write the file `name`.
  std::filesystem::path operator/(const std::string& name) const { return area_->path() / name; }
  /// Moves the file or folder that was written as `name` to `place` in the destination now, ahead
  /// of the result. It is for work that must outlast a kill.
  void save_now(const std::string& name, const std::filesystem::path& place) const;

  const std::filesystem::path& destination() const { return made_.path; }

 private:
  friend class Outputs;
  void add_moves(std::vector<Move>& moves) const;

  /// Makes the folders that a path lacks, and removes them again if they stay empty.
  struct MadeFolder {
    explicit MadeFolder(const std::filesystem::path& folder);
    ~MadeFolder();
    MadeFolder(const MadeFolder&) = delete;
    MadeFolder& operator=(const MadeFolder&) = delete;

    std::filesystem::path path;
    std::vector<std::filesystem::path> innermost_first;
  };

  Outputs& outputs_;
  std::vector<std::string> earlier_;
  std::vector<std::string> claimed_;
  MadeFolder made_;
  FolderLock lock_;
  std::optional<StagingArea> area_;
};

/// All that one command writes. It appears whole or not at all: it is written aside, and moved into
/// place by commit(). Declare each output before the work: one that would replace an input or
/// another output, that is locked, or that cannot be written is an InputError there and then.
class Outputs {
 public:
  /// `inputs` are the files that the command reads.
  explicit Outputs(std::vector<std::filesystem::path> inputs);

  StagedFile& file(const std::filesystem::path& destination);
  StagedFolder& folder(const std::filesystem::path& destination);

  /// Throws Interrupted, and moves nothing, after a request to stop.
  void commit();

 private:
  friend class StagedFolder;
  void claim(const std::filesystem::path& output);

  std::vector<std::filesystem::path> inputs_;
  std::vector<std::filesystem::path> claimed_;
  std::list<StagedFolder> folders_;
  std::list<StagedFile> files_;
};

}  // namespace roadsense
