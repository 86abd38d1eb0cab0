#include "sim/playback/video.hpp"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <bit>
#include <csignal>
#include <roadsense/error.hpp>
#include <system_error>
#include <utility>
#include <vector>

#include "sim/io/text/text.hpp"

namespace roadsense {
namespace {

std::vector<std::string> ffmpeg_command(const std::filesystem::path& file, int width, int height,
                                        int frames_per_s) {
  std::vector<std::string> words{"ffmpeg", "-loglevel", "error", "-xerror", "-f", "rawvideo"};
  words.insert(words.end(),
               {"-pixel_format", std::endian::native == std::endian::little ? "bgr0" : "0rgb"});
  words.insert(words.end(), {"-video_size", fmt::format("{}x{}", width, height)});
  words.insert(words.end(), {"-framerate", std::to_string(frames_per_s), "-i", "pipe:0"});
  if (ending_of(file) == ".gif") {
    // One palette and no dithering keep unchanged pixels unchanged, and so the file small.
    words.insert(words.end(),
                 {"-vf", "split[a][b];[a]palettegen=128[p];[b][p]paletteuse=dither=none"});
  } else {
    // What browsers and slide shows play needs even sides.
    words.insert(words.end(), {"-vf", "crop=trunc(iw/2)*2:trunc(ih/2)*2", "-pix_fmt", "yuv420p",
                               "-crf", "20", "-movflags", "+faststart"});
  }
  // The prefix keeps a name with a colon or a leading dash from meaning anything else.
  words.insert(words.end(), {"-y", "file:" + file.string()});
  return words;
}

}  // namespace

std::string ending_of(const std::filesystem::path& file) {
  return lower_case(file.extension().string());
}

Video::Video(const std::filesystem::path& file, int width, int height)
    : frames_per_s_(ending_of(file) == ".gif" ? 20 : 30) {
  // Unlike a pipe, a socket can report that ffmpeg has gone without raising SIGPIPE.
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot start ffmpeg");
  }
  std::vector<std::string> words = ffmpeg_command(file, width, height, frames_per_s_);
  std::vector<char*> argv(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) argv[i] = words[i].data();

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, ends[0], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&files, ends[0], STDERR_FILENO);
  const int failure = posix_spawnp(&encoder_, argv[0], &files, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&files);
  close(ends[0]);
  channel_ = ends[1];
  if (failure == 0) return;
  close(channel_);
  throw InputError("--record needs the program ffmpeg, which could not be started: " +
                   std::generic_category().message(failure));
}

Video::~Video() {
  if (channel_ < 0) return;
  kill(encoder_, SIGKILL);
  close(channel_);
  waitpid(encoder_, nullptr, 0);
}

void Video::add(const Picture& picture) {
  std::string_view left = picture.pixels();
  while (!left.empty()) {
    const ssize_t sent = send(channel_, left.data(), left.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) {
      finish();
      throw std::runtime_error("ffmpeg stopped taking pictures");
    }
    if (sent > 0) left.remove_prefix(sent);
  }
}

void Video::finish() {
  shutdown(channel_, SHUT_WR);
  // After some faults, such as a full disk, ffmpeg complains and still ends with status 0.
  std::array<char, 500> complaint{};
  const bool complained = recv(channel_, complaint.data(), complaint.size() - 1, MSG_WAITALL) > 0;
  close(std::exchange(channel_, -1));
  int status = -1;
  waitpid(encoder_, &status, 0);
  if (status == 0 && !complained) return;
  const std::string_view words = complaint.data();
  throw std::runtime_error(
      fmt::format("ffmpeg could not write the recording: {}",
                  complained ? words.substr(0, words.find('\n')) : "it was stopped"));
}

}  // namespace roadsense
