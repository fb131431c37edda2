// The way from the demo's client to a server, which the lab can make as bad as it likes.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "app/play/hosting.hpp"
#include "app/play/plan.hpp"
#include "netcore/client.hpp"
#include "netcore/link.hpp"

namespace walk {

class Route {
 public:
  /// Starts the built-in server, or the look-up of a remote one. Throws std::runtime_error if a port is taken, and
  /// std::invalid_argument for a damaged invite.
  static std::unique_ptr<Route> open(const Plan& plan);

  Route() = default;
  Route(const Route&) = delete;
  Route& operator=(const Route&) = delete;
  virtual ~Route() = default;

  /// None while the server's name, or the rendezvous server's, is being looked up. Throws what `netcore::resolve`
  /// throws.
  [[nodiscard]] virtual std::optional<netcore::Address> server() const = 0;
  /// Only once there is a `server`.
  virtual netcore::Client<Walk> connect(netcore::ClientOptions options) = 0;
  /// Call it before and after each update of the client.
  virtual void update(netcore::Time now) = 0;
  virtual void set_conditions(const netcore::LinkConditions& conditions) = 0;
  /// For people: where the game is.
  [[nodiscard]] virtual std::string description() const = 0;

  /// Keeps this machine ready to take over from the host. Call it in each update.
  virtual void follow(const netcore::AnyClient& /*client*/, netcore::Time /*now*/) {}
  /// None unless this demo is hosting for others.
  [[nodiscard]] virtual std::optional<Hosting> hosting() const { return std::nullopt; }
  virtual void remove_guest(PlayerId /*player*/) {}
  /// As the host.
  virtual void give(const Order& /*order*/) {}
};

}  // namespace walk
