// What several kinds of handle do.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "netcore/memory_network.hpp"
#include "netcore/room.hpp"
#include "schema_rules.hpp"

namespace netcore::c_api {

class Updated {
 public:
  static constexpr const char* what = "a client, a server or a discovery";
  virtual void run_update(Time now) = 0;

 protected:
  ~Updated() = default;
};

class Endpoint : public Object, public Updated {
 public:
  static constexpr const char* what = "a client or a server";
  virtual void run_wait(Duration limit) = 0;
  // `fresh` is set for the first room of a listing.
  virtual const std::vector<LobbyListing>& listed_lobbies(bool fresh) = 0;
};

class WorldSource {
 public:
  static constexpr const char* what = "a client, a room or a replay";
  explicit WorldSource(std::shared_ptr<const SchemaRules> game) : game_{std::move(game)} {}

  [[nodiscard]] const SchemaRules& game() const { return *game_; }
  [[nodiscard]] virtual const detail::Simulation* find_world(netcore_which which, std::optional<Feed> feed) const = 0;
  virtual std::optional<Fired<Bytes>> next_event() = 0;

 protected:
  ~WorldSource() = default;

 private:
  std::shared_ptr<const SchemaRules> game_;
};

class Moderator {
 public:
  static constexpr const char* what = "a client or a room";
  virtual void kick_player(PlayerId player, const std::string& why) = 0;
  virtual void switch_all(Mode mode) = 0;

 protected:
  ~Moderator() = default;
};

struct NetworkObject final : Object {
  static constexpr const char* what = "a network";
  explicit NetworkObject(std::uint64_t seed) : network{seed} {}

  MemoryNetwork network;
};

}  // namespace netcore::c_api
