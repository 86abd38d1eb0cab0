#pragma once

#include <sys/types.h>
#include <filesystem>

#include "sim/sumo/messages.hpp"

namespace roadsense::sumo {

/// The program `roadsense-sumo` with one simulation in it, as libsumo holds no more than one. It
/// ends with this object, or as soon as this process does.
class HostProcess {
 public:
  /// Fills in the launch's scratch folder and the arguments that keep SUMO to it.
  HostProcess(std::filesystem::path config, Launch launch);
  ~HostProcess();
  HostProcess(const HostProcess&) = delete;
  HostProcess& operator=(const HostProcess&) = delete;

  // Where SUMO has given up or died, these throw its message.
  Survey survey() { return receive(); }
  Report ask(const Order& order);

 private:
  void spawn();
  void end();
  nlohmann::json receive();
  [[noreturn]] void fail();

  std::filesystem::path config_;
  std::filesystem::path scratch_;
  /// A forked copy must leave the process to the one that began it.
  pid_t owner_ = 0;
  pid_t host_ = 0;
  int socket_ = -1;
  /// What SUMO has printed since its last report.
  int printed_ = -1;
};

}  // namespace roadsense::sumo
