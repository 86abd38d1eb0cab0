#include <doctest/doctest.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/inotify.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>
#include <filesystem>
#include <functional>
#include <map>
#include <random>
#include <string>
#include <thread>
#include <vector>

#include "tests/sim/study/studies.hpp"

namespace roadsense::test {
namespace {

namespace fs = std::filesystem;
using Files = std::map<std::string, std::string>;
using Clock = std::chrono::steady_clock;

/// A study's manifest is left out: it belongs with the saved runs, which arrive one by one.
Files result_in(const fs::path& folder) {
  Files files;
  for (const auto& file : fs::directory_iterator(folder)) {
    const std::string name = file.path().filename();
    if (file.is_regular_file() && name[0] != '.' && name != "study.json") {
      files[name] = read_file(file);
    }
  }
  return files;
}

/// Starts roadsense, and kills its whole process group once `wait` returns.
void kill_after(Words call, const std::function<void()>& wait) {
  call.insert(call.begin(), build_dir() / "roadsense");
  std::vector<char*> argv(call.size() + 1);
  for (std::size_t i = 0; i < call.size(); ++i) argv[i] = call[i].data();
  std::array<int, 2> output{};
  REQUIRE(pipe2(output.data(), O_CLOEXEC) == 0);
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, output[1], STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&files, output[1], STDERR_FILENO);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  pid_t child = 0;
  REQUIRE(posix_spawn(&child, argv[0], &files, &attributes, argv.data(), environ) == 0);
  posix_spawn_file_actions_destroy(&files);
  posix_spawnattr_destroy(&attributes);
  close(output[1]);
  wait();
  kill(-child, SIGKILL);
  // As a shell's $(...) does, this waits for the end of the output.
  for (char letter = 0; read(output[0], &letter, 1) > 0;) continue;
  close(output[0]);
  waitpid(child, nullptr, 0);
}

/// Kills as the first file of the result is replaced, which a random moment would hardly hit.
void kill_while_moving(const Words& call, const fs::path& out) {
  const int events = inotify_init1(IN_CLOEXEC);
  REQUIRE(inotify_add_watch(events, out.c_str(), IN_MOVED_TO) >= 0);
  kill_after(call, [&] {
    alignas(inotify_event) std::array<char, 4096> buffer{};
    const auto* event = reinterpret_cast<const inotify_event*>(buffer.data());
    for (bool manifest = true; manifest;) {
      const auto bytes = static_cast<std::size_t>(read(events, buffer.data(), buffer.size()));
      manifest = std::string(event->name) == "study.json" && bytes == sizeof(*event) + event->len;
    }
  });
  close(events);
}

/// `earlier` and `later` are options that give results which differ.
void check_kills(const Words& command, const Words& earlier, const Words& later) {
  const Scratch scratch;
  const fs::path out = scratch / "out";
  const Words call = command + Words{scratch.write("city.yaml", kSmallCity), "--out", out};
  REQUIRE(run_roadsense(call + earlier).status == 0);
  fs::copy(out, scratch / "earlier", fs::copy_options::recursive);
  const Files before = result_in(out);
  const auto began = Clock::now();
  REQUIRE(run_roadsense(call + later).status == 0);
  const auto lasts = Clock::now() - began;
  const Files after = result_in(out);

  const auto check_whole = [&] {
    const Files found = result_in(out);
    if (found == before) return;
    REQUIRE(found.size() == after.size());
    for (const auto& file : after) {
      const std::string& name = file.first;
      CAPTURE(name);
      const std::string& text = found.at(name);
      const bool has_timings = name == "summary.json" || name == "runs.csv" ||
                               name == "curves.csv" || name == "report.html" ||
                               name.starts_with("computing-time.");
      if (has_timings) {
        CHECK((text != before.at(name) && text.back() == file.second.back()));
      } else {
        CHECK((text == file.second));
      }
    }
  };
  const auto restore = [&] {
    fs::remove_all(out);
    fs::copy(scratch / "earlier", out, fs::copy_options::recursive);
  };
  std::mt19937 random(1);
  for (int trial = 0; trial < 12; ++trial) {
    restore();
    const double share = std::uniform_real_distribution<>(0, 1.1)(random);
    kill_after(call + later, [&] { std::this_thread::sleep_for(lasts * share); });
    check_whole();
  }
  for (int trial = 0; trial < 3; ++trial) {
    restore();
    kill_while_moving(call + later, out);
    CHECK((result_in(out) != before));
    check_whole();
  }
  REQUIRE(run_roadsense(call + later).status == 0);
  check_whole();
  for (const fs::path& file : fs::directory_iterator(out)) CHECK(file.filename().c_str()[0] != '.');
}

}  // namespace

TEST_CASE("a run that is killed at any moment leaves the earlier result or the new one") {
  check_kills({"run"}, {"--seed", "1"}, {"--seed", "2"});
}

TEST_CASE("a study that is killed at any moment leaves the earlier result or the new one") {
  check_kills({"compare", "--vary", "policy=random,patrol"}, {"--seeds", "2"}, {"--seeds", "4"});
}

}  // namespace roadsense::test
