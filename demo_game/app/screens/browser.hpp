// The menu's way to someone else's game: a listed server, a code or an address, then that server's rooms.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/play/session.hpp"
#include "app/screens/screen.hpp"
#include "netcore/discovery.hpp"

namespace walk {

class Browser {
 public:
  /// `plan` says who is to join. The LAN is searched only while a browser shows its servers.
  Browser(Plan plan, std::string last_server);

  /// Returns false when the user has gone back.
  bool draw(Picture& picture, netcore::Time now);
  /// The session, once it is in a room.
  std::unique_ptr<Session> take_joined();

 private:
  /// What `work` throws ends the session, and is shown.
  void attempt(const std::function<void()>& work);
  void update(netcore::Time now);
  void pick(const netcore::FoundServer& server);
  /// By an address, an invite or a join code.
  void connect(const std::string& place, std::optional<netcore::PublicKey> key = {},
               const std::optional<std::string>& name = {});
  bool draw_servers(Picture& picture);
  void draw_rooms(Picture& picture);
  [[nodiscard]] std::vector<netcore::RoomListing> rooms() const;

  Plan plan_;
  std::string address_;
  std::optional<netcore::Discovery> discovery_;
  std::unique_ptr<Session> session_;
  std::string title_;
  std::optional<std::vector<netcore::LobbyListing>> lobbies_;
  netcore::Time next_listing_;
  std::string new_room_;
  std::string room_password_;
  std::string trouble_;
  std::optional<netcore::FoundServer> locked_;  // picked, and waiting for its password
  bool focus_password_ = false;
};

}  // namespace walk
