#include "sim/io/output/staged_output.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <roadsense/error.hpp>
#include <stdexcept>
#include <system_error>
#include <utility>

#include "core/base/interrupt.hpp"

namespace roadsense {
namespace fs = std::filesystem;
namespace {

bool is_there(const fs::path& path) {
  std::error_code unreachable;
  return fs::exists(path, unreachable);
}

fs::path closest_existing(fs::path path) {
  path = fs::absolute(path);
  while (!is_there(path)) path = path.parent_path();
  return path;
}

/// A device or a pipe, such as /dev/stdout, is written to and never replaced.
bool is_stream(const fs::path& path) {
  std::error_code unreachable;
  return fs::is_other(path, unreachable);
}

fs::path with_links_followed(const fs::path& path) {
  std::error_code unreachable;
  const fs::path followed = fs::weakly_canonical(fs::absolute(path), unreachable);
  return unreachable ? fs::absolute(path) : followed;
}

void require_a_name(const fs::path& destination) {
  if (destination.empty()) throw InputError("the output's name is empty");
}

/// Refuses a folder that cannot be written or made.
void require_writable(const fs::path& folder) {
  const fs::path existing = closest_existing(folder);
  if (!fs::is_directory(existing)) throw InputError(existing, 0, "is a file, not a folder");
  if (access(existing.c_str(), W_OK | X_OK) != 0) {
    throw InputError(existing, 0, "cannot write here: " + std::generic_category().message(errno));
  }
}

bool is_inside(const fs::path& path, const fs::path& folder) {
  return std::ranges::mismatch(folder, path).in1 == folder.end();
}

}  // namespace

StagedFile::StagedFile(OutputPermit /*permit*/, const fs::path& destination)
    : name_(destination.filename()),
      destination_(is_stream(destination) ? destination : with_links_followed(destination)),
      is_stream_(is_stream(destination)) {
  if (name_.empty() || fs::is_directory(destination_)) {
    throw InputError(destination, 0, "is a folder, not a file");
  }
  if (!is_stream_) require_writable(destination_.parent_path());
}

fs::path StagedFile::path() {
  if (is_stream_) return destination_;
  const fs::path parent = closest_existing(destination_.parent_path());
  if (!area_) area_.emplace(parent, destination_.lexically_relative(parent));
  return area_->path() / name_;
}

fs::path StagedFile::keep_earlier() {
  if (!fs::is_regular_file(destination_)) return {};
  for (int number = 1; earlier_.empty() || fs::exists(fs::symlink_status(earlier_)); ++number) {
    earlier_ = fs::path(destination_)
                   .replace_extension(
                       fmt::format("earlier-{}{}", number, destination_.extension().string()));
  }
  return earlier_;
}

void StagedFile::add_moves(std::vector<Move>& moves) {
  if (is_stream_) return;
  if (!earlier_.empty()) moves.push_back({destination_, earlier_});
  fs::create_directories(destination_.parent_path());
  prepare_replacement({path(), destination_});
  moves.push_back({path(), destination_});
}

StagedFolder::MadeFolder::MadeFolder(const fs::path& folder) : path(folder) {
  for (fs::path missing = fs::absolute(folder); !is_there(missing);
       missing = missing.parent_path()) {
    innermost_first.push_back(missing);
  }
  std::error_code fault;
  fs::create_directories(folder, fault);
  if (fault) throw_write_error(fault.value(), folder);
}

StagedFolder::MadeFolder::~MadeFolder() {
  for (const fs::path& folder : innermost_first) rmdir(folder.c_str());
}

StagedFolder::StagedFolder(OutputPermit /*permit*/, Outputs& outputs, const fs::path& destination)
    : outputs_(outputs), made_(destination), lock_(destination) {
  lock_.require();
  area_.emplace(destination, ".");
}

void StagedFolder::replace(const std::vector<std::string>& earlier) {
  for (const std::string& name : earlier) {
    if (fs::is_directory(fs::symlink_status(destination() / name))) continue;
    earlier_.push_back(name);
    claim(name);
  }
}

void StagedFolder::claim(const std::string& name) {
  if (std::ranges::count(claimed_, name) > 0) return;
  const fs::path file = destination() / name;
  outputs_.claim(file);
  if (fs::exists(fs::symlink_status(file)) && std::ranges::count(earlier_, name) == 0) {
    throw InputError(file, 0,
                     "is no part of an earlier result of this command, and would be overwritten; "
                     "move it, or choose another folder for --out");
  }
  claimed_.push_back(name);
}

void StagedFolder::save_now(const std::string& name, const fs::path& place) const {
  fs::create_directories((destination() / place).parent_path());
  const Move move{*this / name, destination() / place};
  prepare_replacement(move);
  move_together({move});
}

void StagedFolder::add_moves(std::vector<Move>& moves) const {
  for (const std::string& name : claimed_) {
    const fs::path file = destination() / name;
    const fs::path written = *this / name;
    const bool is_written = fs::exists(written);
    if (!is_written && std::ranges::count(earlier_, name) == 0) continue;
    if (is_written) prepare_replacement({written, file});
    // Set aside and not overwritten, so that a move which fails can be undone.
    if (fs::exists(fs::symlink_status(file))) moves.push_back({file, *this / ('.' + name)});
    if (is_written) moves.push_back({written, file});
  }
}

Outputs::Outputs(std::vector<fs::path> inputs) : inputs_(std::move(inputs)) {}

void Outputs::claim(const fs::path& output) {
  if (is_stream(output)) return;
  for (const fs::path& input : inputs_) {
    std::error_code missing;
    if (!fs::equivalent(input, output, missing)) continue;
    throw InputError(input, 0,
                     "is an input, and would be overwritten; choose another name for the output");
  }
  const fs::path place = with_links_followed(output);
  for (const fs::path& other : claimed_) {
    if (!is_inside(place, other) && !is_inside(other, place)) continue;
    throw InputError(output, 0, "would take two results; give each a name of its own");
  }
  claimed_.push_back(place);
}

StagedFile& Outputs::file(const fs::path& destination) {
  require_a_name(destination);
  claim(destination);
  return files_.emplace_back(OutputPermit(), destination);
}

StagedFolder& Outputs::folder(const fs::path& destination) {
  require_a_name(destination);
  require_writable(destination);
  return folders_.emplace_back(OutputPermit(), *this, destination);
}

void Outputs::commit() {
  stop_if_interrupted();
  std::vector<Move> moves;
  for (StagedFile& staged : files_) staged.add_moves(moves);
  for (const StagedFolder& staged : folders_) staged.add_moves(moves);
  move_together(moves);
}

}  // namespace roadsense
