// A machine of the test's own, for whatever broadcasts, listens on all addresses or asks for a name.
#pragma once

#include <string>

#include "support/process.hpp"

namespace test_support {

/// It has only loopback, and no name. The thread that makes one is inside until it enters another, and is back where it
/// was once this goes. Sockets and processes stay in the one that they were started in.
class NetworkNamespace {
 public:
  /// They need Linux and root.
  static bool available();

  NetworkNamespace();
  NetworkNamespace(const NetworkNamespace&) = delete;
  NetworkNamespace& operator=(const NetworkNamespace&) = delete;
  ~NetworkNamespace();

  void enter() const;
  /// Runs `ip` inside.
  void ip(Arguments words) const;
  /// What `ip` calls it after "netns".
  [[nodiscard]] std::string path() const;

 private:
  int outer_ = -1;
  int handle_ = -1;
};

}  // namespace test_support
