// One visit to a server, from the look-up of its name to the goodbye.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "app/play/plan.hpp"
#include "app/play/route.hpp"
#include "netcore/client.hpp"

namespace walk {

class Session {
 public:
  /// Throws std::runtime_error if a built-in server cannot start, and std::invalid_argument for what is no code.
  explicit Session(Plan plan);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  /// Frees the seats, unless they are to be kept.
  ~Session();

  /// Throws, with the cause for people, once the connection is over or the game has put us out of its room.
  void update(netcore::Time now);
  /// For a plan with no room. A refusal leaves the session connected, and is told by `refusal`.
  void join(const std::string& room, const std::string& password, netcore::JoinOptions::Open open);
  [[nodiscard]] std::string refusal() const;
  /// The program is ending and may start again, so seats that are saved stay reserved for it.
  void keep_seats() { keeps_seats_ = plan_.seats && plan_.seats->has_file(); }

  /// Null while the server's name is being looked up.
  netcore::Client<Walk>* client() { return client_ ? &*client_ : nullptr; }
  [[nodiscard]] const netcore::Client<Walk>* client() const { return client_ ? &*client_ : nullptr; }
  [[nodiscard]] bool has_joined() const { return has_joined_; }
  [[nodiscard]] const Plan& plan() const { return plan_; }
  Route& route() { return *route_; }
  [[nodiscard]] const Route& route() const { return *route_; }

 private:
  void connect();
  void recall_seats(const std::string& room);
  [[nodiscard]] netcore::JoinOptions join_options(const std::string& room) const;
  [[nodiscard]] netcore::ClientOptions client_options() const;
  void exchange(netcore::Time now);

  Plan plan_;
  std::unique_ptr<Route> route_;
  std::optional<netcore::Client<Walk>> client_;
  bool has_joined_ = false;
  bool keeps_seats_ = false;
};

}  // namespace walk
