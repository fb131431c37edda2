#include "app/screens/browser.hpp"

#include <algorithm>

#include "app/platform/host.hpp"
#include "app/screens/menu_parts.hpp"
#include "cli/text.hpp"

namespace walk {
namespace {

using namespace std::chrono_literals;
using Open = netcore::JoinOptions::Open;

constexpr std::size_t max_field_bytes = 64;
constexpr const char* dot = "  \u00B7  ";

std::string place_of(const netcore::FoundServer& server) {
  return server.code.empty() ? netcore::to_string(server.address) : server.code;
}

// With a rendezvous server, a machine's bare name needs its port. Without, only what is written as a code is one.
bool is_code(std::string_view place, const Plan& plan) {
  if (place.find_first_of(".:/") != std::string_view::npos || place == "localhost") return false;
  if (!plan.rendezvous.empty()) return true;
  return place.size() == 11 && (place[5] == ' ' || (place[5] == '-' && netcore::cli::lower_case(place) != place));
}

Row row_of(const netcore::FoundServer& server) {
  const std::string game = server.game == Walk::id.name || server.game.empty() ? "" : server.game + dot;
  std::string detail = game + std::to_string(server.players - std::min(server.bots, server.players)) + " playing";
  if (server.bots > 0) detail += ", " + std::to_string(server.bots) + (server.bots == 1 ? " bot" : " bots");
  if (server.locked) detail += std::string{dot} + "password";
  if (server.code.empty()) detail += dot + widgets::duration_text(server.ping);
  return {server.name, detail + dot + place_of(server)};
}

Row row_of(const netcore::RoomListing& room) {
  if (room.size == 0) return {room.name, "opens when you join"};
  std::string detail = std::to_string(room.players) + " of " + std::to_string(room.size) + " seats" + dot +
                       std::to_string(room.tick_rate) + " Hz";
  if (room.modes != netcore::Mode::both) detail += dot + std::string{name_of(room.modes)} + " sync only";
  if (room.locked) detail += std::string{dot} + "password";
  if (!room.joinable) detail += std::string{dot} + "no new players";
  return {room.name, detail};
}

template <class Listing>
std::vector<Row> rows_of(const std::vector<Listing>& listings) {
  std::vector<Row> rows;
  for (const Listing& listing : listings) rows.push_back(row_of(listing));
  return rows;
}

// For the status line and the entry line.
float foot_height() { return px(is_narrow() ? 124 : 84); }

enum class Focus : std::uint8_t { none, text, password };

// A text, a password and a button on one line. Returns whether the button was pressed, or Enter.
bool entry_line(Picture& picture, const char* placeholder, std::string& text, std::size_t max_bytes,
                const char* password_placeholder, std::string& password, const char* action,
                Focus focus = Focus::none) {
  ImGui::PushID(action);  // or what is being typed would follow to the next page
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {px(10), px(8)});
  if (focus == Focus::text) ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(is_narrow() ? -FLT_MIN : -px(322));
  text_field("##text", placeholder, text, max_bytes);
  if (!is_narrow()) ImGui::SameLine();
  if (focus == Focus::password) ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(px(180));
  text_field("##password", password_placeholder, password, max_password_bytes, ImGuiInputTextFlags_Password);
  ImGui::SameLine();
  const bool clicked = key_button("go", {.key = "Enter", .label = action, .lit = !text.empty()}, {});
  ImGui::PopStyleVar();
  ImGui::PopID();
  picture.window.fonts().need(text);
  return (clicked || is_enter(picture.key)) && !text.empty();
}

}  // namespace

Browser::Browser(Plan plan, std::string last_server) : plan_{std::move(plan)}, address_{std::move(last_server)} {
  plan_.server = Plan::Server::remote;
  plan_.room.reset();
}

void Browser::attempt(const std::function<void()>& work) {
  try {
    work();
  } catch (const std::exception& error) {
    trouble_ = error.what();
    const netcore::AnyClient* client = session_ ? session_->client() : nullptr;
    if (client != nullptr && client->why_out() && client->why_out()->reason == netcore::Reason::wrong_password) {
      plan_.password.clear();
      focus_password_ = true;
    }
    session_.reset();
  }
}

bool Browser::draw(Picture& picture, netcore::Time now) {
  attempt([&] { update(now); });
  if (!session_ || !lobbies_) return draw_servers(picture);
  draw_rooms(picture);
  return true;
}

std::unique_ptr<Session> Browser::take_joined() {
  return session_ && session_->has_joined() ? std::move(session_) : nullptr;
}

void Browser::update(netcore::Time now) {
  if (!session_) {
    if (in_browser) return;
    if (!discovery_) {
      discovery_.emplace();  // It stays, if there is no such rendezvous server.
      if (!plan_.rendezvous.empty()) discovery_.emplace(netcore::Discovery{plan_.rendezvous});
    }
    return discovery_->update(now);
  }
  session_->update(now);
  netcore::AnyClient* client = session_->client();
  if (client == nullptr || client->status() != netcore::Status::in_lobby) return;
  while (auto notice = client->poll()) {
    if (auto* listing = std::get_if<netcore::notice::Lobbies>(&*notice)) lobbies_ = std::move(listing->lobbies);
  }
  if (now < next_listing_) return;
  next_listing_ = now + 1s;
  client->list_lobbies();
}

void Browser::pick(const netcore::FoundServer& server) {
  if (!server.locked) return connect(place_of(server), server.key, server.name);
  locked_ = server;
  address_ = place_of(server);
  focus_password_ = true;
  trouble_ = "type the password of " + server.name + ", then Enter";
}

void Browser::connect(const std::string& place, std::optional<netcore::PublicKey> key,
                      const std::optional<std::string>& name) {
  plan_.server_key = key;
  plan_.title = name.value_or("");  // for when this machine takes the game over
  address_ = place;
  plan_.code = is_code(place, plan_) ? place : "";
  plan_.address = plan_.code.empty() ? place : "";
  trouble_.clear();
  lobbies_.reset();
  next_listing_ = {};
  attempt([&] {
    if (place.starts_with("http://") || place.starts_with("https://")) {
      throw std::invalid_argument{"that is a link: open it in a browser's address bar"};
    }
    if (!plan_.code.empty() && plan_.rendezvous.empty()) {
      throw std::invalid_argument{in_browser ? "a page cannot join by code: open the host's link"
                                             : "a join code needs the host's rendezvous server: name it in the menu"};
    }
    session_ = std::make_unique<Session>(plan_);
    title_ = name.value_or(session_->route().description());
  });
}

bool Browser::draw_servers(Picture& picture) {
  picture.shown.screen = "servers";
  const bool back = page_heading(picture, plan_.names.empty() ? "Watch a game" : "Join a game");

  const std::vector<netcore::FoundServer> servers =
      discovery_ ? discovery_->servers() : std::vector<netcore::FoundServer>{};
  const char* if_empty =
      "No game has answered yet. Ask a friend to pick \"Host a game\", or type a code or an address below.";
  if (in_browser) if_empty = "A page cannot search your network. Open a friend's link, or type a web port's address.";
  const char* idle = in_browser ? "" : "Looking for games. Press C to type a code or an address.";
  if (const auto row = pick_row(picture, rows_of(servers), if_empty, foot_height())) pick(servers[*row]);
  status_line(picture, session_ ? "Connecting to " + title_ : idle, trouble_);
  Focus focus = picture.key == SDLK_c ? Focus::text : Focus::none;
  if (std::exchange(focus_password_, false)) focus = Focus::password;
  if (entry_line(picture, in_browser ? "Address or invite" : "Code, address or invite", address_, max_address_bytes,
                 "Password, if any", plan_.password, "Connect", focus)) {
    const std::string place{netcore::cli::trimmed(address_)};
    locked_&& place_of(*locked_) == place ? connect(place, locked_->key, locked_->name) : connect(place);
  }
  return !back;
}

// A lobby for Walk with no room yet offers the one that a join would open.
std::vector<netcore::RoomListing> Browser::rooms() const {
  std::vector<netcore::RoomListing> rooms;
  for (const netcore::LobbyListing& lobby : *lobbies_) {
    if (!lobby.game.empty() && lobby.game != Walk::id.name) continue;
    rooms.insert(rooms.end(), lobby.rooms.begin(), lobby.rooms.end());
    if (lobby.rooms.empty()) rooms.push_back({.name = lobby.name + "/main"});
  }
  return rooms;
}

void Browser::draw_rooms(Picture& picture) {
  picture.shown.screen = "rooms";
  const bool back = page_heading(picture, "Rooms of " + title_);
  const bool joining = session_->client()->status() != netcore::Status::in_lobby;

  const std::vector<netcore::RoomListing> listed = rooms();
  const auto row = pick_row(picture, rows_of(listed), "This server does not host Walk.", foot_height());
  status_line(picture, joining ? "Joining" : "", session_->refusal());
  const bool create = entry_line(picture, "A new room: NAME or LOBBY/NAME", new_room_, 2 * max_field_bytes,
                                 "Room password", room_password_, "Create");

  attempt([&] {
    if (row && !joining) session_->join(listed[*row].name, room_password_, Open::if_missing);
    if (create && !joining) session_->join(new_room_, room_password_, Open::as_creator);
  });
  if (back) session_.reset();
}

}  // namespace walk
