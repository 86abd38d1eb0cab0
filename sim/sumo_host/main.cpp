// The program roadsense-sumo: one of SUMO's simulations, for the run that started it.
#include <libsumo/libsumo.h>
#include <unistd.h>

#include <fcntl.h>
#include <csignal>
#include <iostream>

#include "sim/sumo/channel.hpp"
#include "sim/sumo_host/session.hpp"

namespace roadsense::sumo {
namespace {

const char* scratch_folder = nullptr;

/// Only what a signal handler may do.
void end_if_run_has_gone(int /*signal*/) {
  const int earlier = errno;
  if (pollfd hang_up{kHostSocket, POLLRDHUP, 0}; poll(&hang_up, 1, 0) > 0) {
    execl("/bin/rm", "rm", "-rf", "--", scratch_folder, nullptr);
    _exit(0);
  }
  errno = earlier;
}

/// The run's end of the socket closes however the run ends. A signal at the parent's death would
/// come when the thread that started this process ends, and a watching thread would slow SUMO's
/// allocations.
void end_with_run(const std::string& scratch) {
  scratch_folder = scratch.c_str();
  struct sigaction action {};
  action.sa_handler = end_if_run_has_gone;
  action.sa_flags = SA_RESTART;
  sigaction(SIGIO, &action, nullptr);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  fcntl(kHostSocket, F_SETOWN, getpid());
  fcntl(kHostSocket, F_SETFL, O_ASYNC);
  raise(SIGIO);
}

void serve(const Launch& launch) {
  libsumo::Simulation::load(launch.arguments);
  if (launch.survey_s > 0) {
    send_message(kHostSocket, survey(launch));
    return;
  }
  Session session(launch);
  while (const auto order = receive_message(kHostSocket))
    send_message(kHostSocket, session.follow(*order));
}

}  // namespace
}  // namespace roadsense::sumo

int main() {
  using namespace roadsense::sumo;
  try {
    const auto first = receive_message(kHostSocket);
    if (!first) throw std::runtime_error("roadsense starts this program itself, for traffic.sumo");
    const Launch launch = *first;
    end_with_run(launch.scratch);
    serve(launch);
    while (true) pause();
  } catch (const std::exception& fault) {
    std::cout.flush();
    std::cerr << "Error: " << fault.what() << '\n';
    _exit(kRefusedStatus);
  }
}
