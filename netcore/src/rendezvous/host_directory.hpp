#pragma once

#include <map>
#include <set>
#include <string>
#include <tuple>
#include <unordered_map>

#include "netcore/rendezvous.hpp"
#include "rendezvous/rendezvous_wire.hpp"

namespace netcore::detail {

// The hosts that a rendezvous server knows, by their codes.
class HostDirectory {
 public:
  struct Host {
    Path path;
    Nonce nonce = 0;
    rv::Register registration;
    Time heard_at;
  };

  explicit HostDirectory(const RendezvousLimits& limits) : limits_{&limits} {}

  [[nodiscard]] const Host* find(JoinCode code) const;
  [[nodiscard]] std::size_t size() const { return hosts_.size(); }
  // The fullest that is listed, has a free seat and has no password.
  [[nodiscard]] std::optional<JoinCode> open_game(const std::string& game) const;
  // As many as fit a datagram.
  [[nodiscard]] rv::Games page(JoinCode from) const;

  // Adds or replaces. False past a limit.
  bool put(JoinCode code, Host host);
  void erase(JoinCode code);
  void expire(Time now);

 private:
  using Vacancy = std::tuple<std::string, std::int64_t, JoinCode>;  // the game, and minus its players

  static std::optional<Vacancy> vacancy_of(JoinCode code, const Host& host);

  const RendezvousLimits* limits_;
  std::unordered_map<JoinCode, Host> hosts_;
  std::map<Origin, int> per_origin_;
  std::set<JoinCode> listed_;
  std::set<Vacancy> vacancies_;
};

}  // namespace netcore::detail
