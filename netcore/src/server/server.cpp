// The public face of ServerCore and Room.
#include "netcore/server.hpp"

#include <algorithm>
#include <stdexcept>

#include "netcore/text.hpp"
#include "platform/network.hpp"
#include "server/saved_world.hpp"
#include "server/server_core.hpp"

namespace netcore {

using detail::Refusal;

namespace {

detail::Room& open_room_named(detail::Lobbies& lobbies, std::string_view name) {
  try {
    const auto place = lobbies.locate(name);
    if (detail::Room* room = place.lobby->find(place.room)) return *room;
    throw std::invalid_argument{"there is no room " + in_quotes(place.full_name())};
  } catch (const Refusal& refusal) {
    throw std::invalid_argument{refusal.text};
  }
}

}  // namespace

AnyRoom::AnyRoom(std::shared_ptr<detail::Room> room) : room_{std::move(room)} {}

bool AnyRoom::is_open() const { return room_->is_open(); }
RoomListing AnyRoom::listing() const { return room_->listing(); }
RoomOptions AnyRoom::options() const { return room_->options(); }
Bytes AnyRoom::save() const { return simulation() ? detail::export_world(room_->info(), *simulation()) : Bytes{}; }
void AnyRoom::kick(PlayerId player, const std::string& why) { room_->kick(player, why); }
void AnyRoom::mute(PlayerId player, bool muted) { room_->mute(player, muted); }
void AnyRoom::close(std::string why) { room_->close({Reason::room_closed, std::move(why)}); }
const detail::Simulation* AnyRoom::simulation() const { return room_->simulation().world(); }
std::optional<Fired<Bytes>> AnyRoom::poll_packed_event() { return room_->events.take(); }
std::optional<detail::PackedLeaver> AnyRoom::poll_packed_leaver() { return room_->leavers.take(); }

void AnyRoom::set_options(const RoomOptions& options) {
  if (room_->is_open()) room_->set_options(options);
}

void AnyRoom::set_password(std::string password) {
  if (room_->is_open()) room_->set_password(password);
}

void AnyRoom::switch_everyone(Mode mode) {
  const Mode allowed = room_->modes();
  if (mode == Mode::automatic) mode = includes(allowed, Feed::frame) ? Mode::frame : Mode::state;
  if (allowed != Mode::both && mode != allowed) {
    throw std::invalid_argument{"this room only allows " + std::string{name_of(allowed)} + " sync"};
  }
  room_->switch_everyone(mode);
}

void AnyRoom::submit_packed(Bytes command) {
  if (command.size() > max_command_size) {
    throw std::length_error{"a command of " + std::to_string(command.size()) + " bytes is over the limit of " +
                            std::to_string(max_command_size)};
  }
  if (room_->is_open()) room_->submit(std::move(command));
}

void AnyRoom::emit_packed(detail::EmittedEvent message) {
  if (room_->is_open()) room_->emit(std::move(message));
}

Server::Server(ServerOptions options, std::unique_ptr<Transport> transport)
    : core_{std::make_unique<detail::ServerCore>(std::move(options), std::move(transport))} {}
Server::Server(Server&& other) noexcept = default;
Server& Server::operator=(Server&& other) noexcept = default;
Server::~Server() = default;

void Server::add_lobby(std::shared_ptr<const detail::Rules> rules, Bytes settings, LobbyOptions lobby) {
  core_->add_lobby(std::move(rules), std::move(settings), std::move(lobby));
}

void Server::set_packed_lobby(std::optional<GameId> game, Bytes settings, LobbyOptions lobby) {
  core_->lobbies().change(game, std::move(settings), std::move(lobby));
}

void Server::ban(std::string_view room, PlayerId player, const std::string& why) {
  detail::Room& its_room = open_room_named(core_->lobbies(), room);
  const detail::Seat* seat = its_room.seats().find(player);
  const std::string whom = "player " + std::to_string(player.value);
  if (!seat) throw std::invalid_argument{"the room has no " + whom};
  if (!seat->address) throw std::invalid_argument{whom + " has not connected since the restart, so has no address"};
  core_->bans().add(std::array{Ban{*seat->address, why}});
  its_room.take_seat(player, detail::refusal_for(*core_->bans().find(*seat->address)));
}

void Server::move_room(std::string_view room, const std::string& to) {
  core_->mover().move(open_room_named(core_->lobbies(), room), to);
}

void Server::set_options(const ServerOptions& options) { core_->set_options(options); }
void Server::announce(const std::string& text) { core_->announce(text); }
bool Server::unban(const Address& address) { return core_->bans().remove(address); }
std::vector<Ban> Server::bans() const { return core_->bans().all(); }
std::vector<PlayerListing> Server::players() const { return core_->players(); }
void Server::drain(const std::string& to) { core_->drain(to); }
void Server::stop_draining() { core_->stop_draining(); }
bool Server::drained() const { return core_->drained(); }
void Server::stand_by(const ClientOptions& guest) { core_->stand_by(guest); }
bool Server::is_standing_by() const { return core_->is_standing_by(); }
std::string Server::join_code() const { return core_->join_code(); }

void Server::host_relay(LobbyOptions lobby) { add_lobby(nullptr, {}, std::move(lobby)); }
void Server::update(Time now) { core_->update(now); }
void Server::wait(Duration limit) { core_->wait(limit); }
std::optional<ServerEvent> Server::poll() { return core_->poll(); }
void Server::stop(const std::string& why) { core_->stop(why); }
bool Server::stopped() const { return core_->stopped(); }
void Server::refuse(JoinRequest request, std::string why) { core_->refuse(request, std::move(why)); }
Address Server::address() const { return core_->address(); }
PublicKey Server::public_key() const { return core_->public_key(); }
std::vector<std::string> Server::orphaned_rooms() const { return core_->orphaned_rooms(); }
std::vector<LobbyListing> Server::lobbies() const { return core_->lobbies().listings(); }
ServerStats Server::stats() const { return core_->stats(); }

Invite Server::invite(std::string_view host) const {
  const std::optional<PublicKey> key = core_->encrypts() ? std::optional{public_key()} : std::nullopt;
  if (host.empty() && !core_->public_address().empty()) return {core_->public_address(), key};
  const bool needs_brackets = host.find(':') != std::string_view::npos && !host.starts_with('[');
  const std::string name = needs_brackets ? '[' + std::string{host} + ']' : std::string{host};
  return {host.empty() ? to_string(platform::dialable_address(address())) : name + ':' + std::to_string(address().port),
          key};
}

PlayerId Server::admit(JoinRequest request) { return core_->admit(request, nullptr, {}); }

PlayerId Server::admit_packed(JoinRequest request, GameId game, const std::type_info& type, Bytes profile,
                              PlayerId returning) {
  return core_->admit(request, &type, {.profile = std::move(profile), .game = game, .seat = returning});
}

AnyRoom Server::open_packed(std::string_view name, GameId game, const std::optional<Bytes>& settings,
                            const std::optional<RoomOptions>& options, const std::optional<Bytes>& saved) {
  try {
    const auto place = core_->lobbies().locate(name, game.name);
    const detail::Lobby& lobby = *place.lobby;
    if (place.room.empty()) throw std::invalid_argument{"a room's name cannot be empty"};
    if (!lobby.rules || lobby.rules->id() != game) {
      throw std::invalid_argument{"the lobby \"" + lobby.name + "\" does not simulate " + std::string{game.name}};
    }
    const RoomOptions& defaults = lobby.policy.defaults();
    detail::RoomConfig config{.options = lobby.policy.approve(options.value_or(defaults))};
    config.host_named_modes = config.options.modes != defaults.modes;
    if (config.options.password.empty()) config.options.password = defaults.password;
    const detail::RoomFactory::Opening opening{.config = config, .settings = settings, .saved_world = saved};
    return AnyRoom{core_->lobbies().open(place, opening).shared_from_this()};
  } catch (const Refusal& refusal) {
    throw std::invalid_argument{refusal.text};
  }
}

std::optional<AnyRoom> Server::any_room(std::string_view name) { return room_of_game(name, std::nullopt); }

std::optional<AnyRoom> Server::room_of_game(std::string_view name, std::optional<GameId> game) {
  detail::Room* room = nullptr;
  try {
    const auto place = core_->lobbies().locate(name, game ? game->name : "");
    room = place.lobby->find(place.room);
  } catch (const Refusal&) {
    return std::nullopt;
  }
  if (!room) return std::nullopt;
  if (game && (room->info().relay || GameId{room->info().game, room->info().game_version} != game)) {
    throw std::invalid_argument{"the room \"" + room->info().name + "\" does not simulate " + std::string{game->name}};
  }
  return AnyRoom{room->shared_from_this()};
}

void Histogram::add(Duration duration) {
  const double seconds = std::chrono::duration<double>{duration}.count();
  ++counts.at(
      static_cast<std::size_t>(std::ranges::lower_bound(bounds_in_seconds, seconds) - bounds_in_seconds.begin()));
  sum += duration;
}

std::string_view name_of(ServerEvent::Kind kind) {
  using enum ServerEvent::Kind;
  switch (kind) {
    case room_opened: return "room_opened";
    case room_resumed: return "room_resumed";
    case room_finished: return "room_finished";
    case room_closed: return "room_closed";
    case join_requested: return "join_requested";
    case player_joined: return "player_joined";
    case player_dropped: return "player_dropped";
    case player_returned: return "player_returned";
    case player_left: return "player_left";
    case refused: return "refused";
    case desync: return "desync";
    case warning: return "warning";
    case lobby_opened: return "lobby_opened";
    case replay_removed: return "replay_removed";
    case spectator_joined: return "spectator_joined";
    case join_code: return "join_code";
    case room_moved: return "room_moved";
    case room_arrived: return "room_arrived";
    case move_failed: return "move_failed";
  }
  return "unknown";
}

}  // namespace netcore
