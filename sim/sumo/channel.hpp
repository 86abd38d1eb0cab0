#pragma once

#include <poll.h>
#include <sys/socket.h>

#include <cerrno>
#include <nlohmann/json.hpp>
#include <optional>

#include "core/base/interrupt.hpp"

// Messages over one end of a socket pair, each as its size and its CBOR. Both programs include it.
namespace roadsense::sumo {

/// The SUMO process's end.
inline constexpr int kHostSocket = 3;
/// That process's exit status where SUMO refused its input.
inline constexpr int kRefusedStatus = 2;

/// Sends or receives all the bytes. False if the other end has gone.
inline bool transfer(int socket, void* bytes, std::size_t size, bool sends) {
  constexpr int kPatienceMs = 100;
  for (auto* rest = static_cast<char*>(bytes); size > 0;) {
    stop_if_interrupted();
    pollfd wanted{socket, static_cast<short>(sends ? POLLOUT : POLLIN), 0};
    if (poll(&wanted, 1, kPatienceMs) <= 0) continue;
    const ssize_t done = sends ? send(socket, rest, size, MSG_NOSIGNAL | MSG_DONTWAIT)
                               : recv(socket, rest, size, MSG_DONTWAIT);
    if (done < 0 && (errno == EINTR || errno == EAGAIN)) continue;
    if (done <= 0) return false;
    rest += done;
    size -= done;
  }
  return true;
}

inline bool send_message(int socket, const nlohmann::json& message) {
  std::vector<std::uint8_t> bytes = nlohmann::json::to_cbor(message);
  std::size_t size = bytes.size();
  return transfer(socket, &size, sizeof size, true) && transfer(socket, bytes.data(), size, true);
}

inline std::optional<nlohmann::json> receive_message(int socket) {
  std::size_t size = 0;
  if (!transfer(socket, &size, sizeof size, false)) return {};
  std::vector<std::uint8_t> bytes(size);
  if (!transfer(socket, bytes.data(), size, false)) return {};
  return nlohmann::json::from_cbor(bytes);
}

}  // namespace roadsense::sumo
