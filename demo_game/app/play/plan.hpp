#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/play/saved_seats.hpp"
#include "netcore/transport.hpp"
#include "rules/walk.hpp"

namespace walk {

inline constexpr int default_bots = 11;
inline constexpr int max_bots = 200;

/// A game to start, as the flags or the menu asked for it.
struct Plan {
  enum class Server : std::uint8_t {
    in_memory,  ///< Built in, with no sockets.
    loopback,   ///< Built in, for this machine only.
    lan,        ///< Built in, and open to the network.
    remote,
  };

  Server server = Server::loopback;
  std::string address;                           ///< Of a remote server, or its invite.
  std::string code;                              ///< A join code, in place of the address.
  std::string rendezvous;                        ///< For that code, or for a host to get one.
  std::optional<netcore::PublicKey> server_key;  ///< To pin, from discovery.
  bool encrypt = true;                           ///< Toward a remote server.
  std::string password;
  std::optional<std::string> room = "main";  ///< None to list the rooms first.
  std::string room_password;
  std::vector<std::string> names;  ///< One for each local player, and none to watch.
  netcore::Mode mode = netcore::Mode::both;
  std::string replay_file;
  std::filesystem::path seats_folder;  ///< Where seats in a shared game are saved. Empty for nowhere.
  std::shared_ptr<SavedSeats> seats;   ///< Set by the session, so that its plan leads back to the same seats.

  // For a built-in server.
  std::optional<std::uint16_t> port;
  int bots = default_bots;
  Walk::Settings settings;
  std::string title;    ///< In lists. By default the host's name.
  bool listed = false;  ///< At the rendezvous server.

  /// Whether other machines take part.
  [[nodiscard]] bool is_shared() const { return server == Server::lan || server == Server::remote; }
};

}  // namespace walk
