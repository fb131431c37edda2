// Machines and cables for a test, as network namespaces.
#pragma once

#include <gtest/gtest.h>

#include <list>

#include "rig.hpp"
#include "support/network_namespace.hpp"

namespace netcore::test {

using Machine = test_support::NetworkNamespace;

/// The test runs on `here()`, which starts with only loopback. No machine has a default route.
class Lan : public testing::Test {
 protected:
  enum class Family : std::uint8_t { ipv4, ipv6 };

  void SetUp() override {
    if (!Machine::available()) GTEST_SKIP() << "network namespaces need Linux and root";
    machines_.emplace_back();
  }

  void TearDown() override {
    while (!machines_.empty()) machines_.pop_back();
  }

  [[nodiscard]] const Machine& here() const { return machines_.front(); }

  const Machine& add_neighbour(int cable, Family family = Family::ipv4) {
    const Machine& machine = machines_.emplace_back();
    here().enter();
    plug(machine, cable, family);
    return machine;
  }

  /// On cable N, this machine is 10.N.0.1 or fe80::1, and the other is 10.N.0.2 or fe80::2.
  void plug(const Machine& other, int cable, Family family = Family::ipv4) const {
    const std::string name = "cable" + std::to_string(cable);
    here().ip({"link", "add", "name", name, "type", "veth", "peer", "name", name, "netns", other.path()});
    for (const Machine* side : {&other, &here()}) {
      const std::string last = side == &other ? "2" : "1";
      side->ip({"link", "set", name, "addrgenmode", "none"});
      side->ip({"link", "set", name, "up"});
      if (family == Family::ipv4) {
        side->ip({"address", "add", "10." + std::to_string(cable) + ".0." + last + "/24", "dev", name});
      } else {
        side->ip({"address", "add", "fe80::" + last + "/64", "dev", name, "nodad"});
      }
    }
  }

  /// Makes something, such as a socket, on another machine.
  template <class Make>
  auto on(const Machine& machine, Make make) const {
    machine.enter();
    auto made = make();
    here().enter();
    return made;
  }

 private:
  std::list<Machine> machines_;
};

}  // namespace netcore::test
