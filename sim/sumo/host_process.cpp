#include "sim/sumo/host_process.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
#include <array>
#include <csignal>
#include <cstring>
#include <roadsense/error.hpp>
#include <utility>

#include "sim/io/text/text.hpp"
#include "sim/sumo/channel.hpp"

namespace roadsense::sumo {
namespace {

namespace fs = std::filesystem;

int checked(int result, const char* what) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), what);
  return result;
}

/// It stands beside this library.
fs::path host_program() {
  Dl_info library{};
  dladdr(reinterpret_cast<void*>(&host_program), &library);
  return absolute(fs::path(library.dli_fname).replace_filename("roadsense-sumo"));
}

/// SUMO puts its prefix between an output's folder and its name, so this one first climbs from
/// any folder to the root.
std::string prefix_into(const fs::path& folder) {
  constexpr int kDeepestFolder = 128;
  std::string prefix;
  for (int depth = 0; depth < kDeepestFolder; ++depth) prefix += "../";
  return prefix + folder.relative_path().string() + '/';
}

/// From its first error on, or else its last line.
std::string message_in(const std::string& printed) {
  std::string message;
  const std::vector<std::string_view> lines = split(printed, "\n");
  constexpr std::size_t kLongest = 2000;
  for (const std::string_view line : lines) {
    if ((message.empty() && !line.starts_with("Error")) || line.starts_with("Warning") ||
        line.ends_with("Process Error") || line.starts_with("Quitting") ||
        message.size() > kLongest)
      continue;
    message += fmt::format("\n  {}", line);
  }
  return message.empty() && !lines.empty() ? fmt::format("\n  {}", lines.back()) : message;
}

}  // namespace

HostProcess::HostProcess(fs::path config, Launch launch)
    : config_(std::move(config)), owner_(getpid()) {
  try {
    std::string name = absolute(fs::temp_directory_path() / "roadsense-sumo-XXXXXX");
    checked(mkdtemp(name.data()) == nullptr ? -1 : 0, "cannot make a folder for SUMO's outputs");
    launch.scratch = scratch_ = name;
    // To keep only the last saved states is to delete the user's earlier ones.
    launch.arguments.insert(launch.arguments.begin(),
                            {"-c", config_.filename(), "--output-prefix", prefix_into(scratch_),
                             "--save-state.period.keep", "0", "--remote-port", "0"});
    spawn();
    if (!send_message(socket_, launch)) fail();
  } catch (...) {
    end();
    throw;
  }
}

HostProcess::~HostProcess() { end(); }

void HostProcess::spawn() {
  printed_ = checked(memfd_create("sumo", MFD_CLOEXEC), "cannot start SUMO");
  std::array<int, 2> ends{};
  checked(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), "cannot start SUMO");
  socket_ = ends[0];
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, printed_, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&files, printed_, STDERR_FILENO);
  posix_spawn_file_actions_adddup2(&files, ends[1], kHostSocket);
  posix_spawn_file_actions_addclosefrom_np(&files, kHostSocket + 1);
  posix_spawn_file_actions_addchdir_np(&files, config_.parent_path().c_str());
  // In a group of its own, so that Ctrl-C reaches the run alone, which then ends it.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  std::string program = host_program();
  const std::array<char*, 2> words{program.data(), nullptr};
  const int failure =
      posix_spawn(&host_, program.c_str(), &files, &attributes, words.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  close(ends[1]);
  if (failure == 0) return;
  host_ = 0;
  throw InputError(config_, 0,
                   fmt::format("needs the part of roadsense that is built with SUMO ({}: {}); "
                               "install Debian's sumo, and build with ./dev build",
                               program, std::strerror(failure)));
}

void HostProcess::end() {
  for (const int descriptor : {socket_, printed_}) {
    if (descriptor >= 0) close(descriptor);
  }
  if (getpid() != owner_) return;
  if (host_ > 0) {
    kill(host_, SIGKILL);
    waitpid(host_, nullptr, 0);
  }
  std::error_code gone;
  fs::remove_all(scratch_, gone);
}

Report HostProcess::ask(const Order& order) {
  if (!send_message(socket_, order)) fail();
  return receive();
}

nlohmann::json HostProcess::receive() {
  std::optional<nlohmann::json> message = receive_message(socket_);
  if (!message) fail();
  checked(ftruncate(printed_, 0), "cannot clear SUMO's messages");
  lseek(printed_, 0, SEEK_SET);
  return *std::move(message);
}

void HostProcess::fail() {
  int status = 0;
  if (host_ > 0) waitpid(std::exchange(host_, 0), &status, 0);
  std::string printed(lseek(printed_, 0, SEEK_END), '\0');
  checked(pread(printed_, printed.data(), printed.size(), 0), "cannot read SUMO's messages");
  const std::string message = message_in(printed);
  constexpr int kLibraryMissingStatus = 127;
  if (WIFSIGNALED(status)) {
    throw std::runtime_error(fmt::format("SUMO died ({}){}", strsignal(WTERMSIG(status)), message));
  }
  if (WEXITSTATUS(status) == kRefusedStatus)
    throw InputError(config_, 0, "SUMO stopped:" + message);
  if (WEXITSTATUS(status) == kLibraryMissingStatus)
    throw InputError(config_, 0, "needs SUMO, so install Debian's sumo:" + message);
  throw std::runtime_error("SUMO has ended" + message);
}

}  // namespace roadsense::sumo
