// ENet reaches the operating system through ten functions. netcore supplies them, so its ENet has no socket and no
// clock: it is handed a datagram and the time, and leaves datagrams behind. cmake/Enet.cmake has the two ways to link.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "netcore/types.hpp"

namespace netcore {

/// All that one host's calls take in and give out.
struct EnetIo {
  std::uint32_t milliseconds = 0;
  ByteView incoming;  ///< Empty once ENet has read it.
  Bytes outgoing;     ///< Datagrams, end to end.
  std::vector<std::size_t> outgoing_sizes;
  bool attached = false;  ///< ENet has asked these functions for its socket.
};

/// While one exists, ENet's calls on this thread use `io`. At all other times they are someone else's, and untouched.
class EnetScope {
 public:
  explicit EnetScope(EnetIo& io);
  EnetScope(const EnetScope&) = delete;
  EnetScope& operator=(const EnetScope&) = delete;
  ~EnetScope();
};

}  // namespace netcore
