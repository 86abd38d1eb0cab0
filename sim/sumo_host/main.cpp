// The program roadsense-sumo: one of SUMO's simulations, for the run that started it.
#include <libsumo/libsumo.h>
#include <unistd.h>

#include <filesystem>
#include <iostream>
#include <thread>

#include "sim/sumo/channel.hpp"
#include "sim/sumo_host/session.hpp"

namespace roadsense::sumo {
namespace {

/// The run's end of the socket closes however the run ends. A signal at the parent's death would
/// not do, as that comes when the thread that started this process ends.
void end_with_run(const std::string& scratch) {
  pollfd hang_up{kHostSocket, POLLRDHUP, 0};
  while (poll(&hang_up, 1, -1) <= 0) {
  }
  std::error_code gone;
  std::filesystem::remove_all(scratch, gone);
  _exit(0);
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
    std::thread(end_with_run, launch.scratch).detach();
    serve(launch);
    end_with_run(launch.scratch);
  } catch (const std::exception& fault) {
    std::cout.flush();
    std::cerr << "Error: " << fault.what() << '\n';
    _exit(kRefusedStatus);
  }
}
