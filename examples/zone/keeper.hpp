// The program around Zone's server. It reaches into the room only through frames, and out of it through a handle.
#pragma once

#include <chrono>
#include <deque>
#include <filesystem>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include "zone/server_rules.hpp"

namespace zone {

/// Stands for an account service on another machine.
struct Accounts {
  /// The account behind a ticket. It is used as a file's name.
  static std::optional<std::string> sample(const std::string& ticket);

  std::function<std::optional<std::string>(const std::string& ticket)> look_up = sample;
  netcore::Duration delay = std::chrono::milliseconds{300};
};

class Keeper {
 public:
  /// The server must host `Rules` already. The room comes from its journal, or else from the world that these rules
  /// saved in `folder`, or else is new. Throws std::invalid_argument if the saved world is damaged.
  template <class Rules = ServerRules>
  Keeper(netcore::Server& server, std::filesystem::path folder, Accounts accounts = {}, const Rules& /*rules*/ = {})
      : server_{server},
        accounts_{std::move(accounts)},
        folder_{std::move(folder)},
        world_file_{folder_ / ("world-" + std::to_string(Rules::id.version))},
        room_{open_room<Rules>()} {}

  /// Call it after each update of the server. Throws std::runtime_error if it cannot save.
  void update(netcore::Time now);
  /// The world, and apart from it each character, in a form that outlasts these rules.
  void save() const;

  /// Told what the server reports, but for requests to join.
  std::function<void(const netcore::ServerEvent&)> log;

 private:
  struct LookUp {
    netcore::JoinRequest request;
    std::string ticket;
    netcore::Time asked_at;
  };

  static constexpr std::string_view room_name = "main";

  template <class Rules>
  netcore::RoomHandle<Zone> open_room() {
    prepare_folder(server_.room<Rules>(room_name));
    if (auto resumed = server_.room<Rules>(room_name)) return *resumed;
    try {
      return server_.open_room<Rules>(room_name, {.saved = saved_world()});
    } catch (const netcore::DecodeError& error) {
      throw std::invalid_argument{world_file_.string() + ": " + error.what()};
    }
  }

  void prepare_folder(std::optional<netcore::AnyRoom> resumed);
  [[nodiscard]] std::optional<netcore::Bytes> saved_world() const;
  void save_leavers();
  void answer(const LookUp& look_up);
  void drop_chest();
  void store(const Zone::Entity& entity) const;
  [[nodiscard]] Character load(const std::string& account) const;

  netcore::Server& server_;
  Accounts accounts_;
  std::filesystem::path folder_;
  std::filesystem::path world_file_;
  netcore::RoomHandle<Zone> room_;
  std::deque<LookUp> look_ups_;
  netcore::Tick seen_;
};

}  // namespace zone
