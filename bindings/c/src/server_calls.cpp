// Servers and their rooms.
#include <map>

#include "convert.hpp"
#include "netcore/server.hpp"
#include "roles.hpp"
#include "schema_simulation.hpp"

using namespace netcore;
using namespace netcore::c_api;

static_assert(static_cast<int>(ServerEvent::Kind::move_failed) == NETCORE_SERVER_MOVE_FAILED);

// The calls that Server's templates make for a C++ game.
struct netcore::detail::CApi {
  static constexpr auto add_lobby = &Server::add_lobby;
  static constexpr auto open_room = &Server::open_packed;
  static constexpr auto find_room = &Server::room_of_game;
  static constexpr auto admit = &Server::admit_packed;
};

namespace {

using detail::CApi;

constexpr std::uint32_t loopback_host = 0x7f00'0001;
constexpr std::size_t most_open_requests = 8192;  // twice as many as a server has clients

netcore_server_options default_server_options() {
  static const ServerOptions usual;
  return {.port = usual.port,
          .bind = usual.bind.c_str(),
          .name = usual.name.c_str(),
          .max_players = usual.limits.players,
          .max_rooms = usual.limits.rooms,
          .discoverable = usual.discoverable,
          .encrypt = usual.encrypt};
}

netcore_lobby_options default_lobby_options() {
  static const LobbyOptions usual;
  return {0, usual.clients_open_rooms, usual.review_joins, usual.name.c_str()};
}

netcore_room_options default_room_options() {
  const RoomOptions usual;
  return {.tick_rate = usual.tick_rate,
          .size = usual.size,
          .spectators = usual.spectators,
          .seat_expiry = to_c(usual.seat_expiry),
          .room_expiry = usual.room_expiry ? to_c(*usual.room_expiry) : -1,
          .input_wait = to_c(usual.input_wait)};
}

ServerOptions server_options_from(const netcore_server_options& given) {
  if (given.port < 0 || given.port > UINT16_MAX) throw std::invalid_argument{"port must be from 0 to 65535"};
  ServerOptions options;
  options.bind = text_of(given.bind);
  options.port = static_cast<std::uint16_t>(given.port);
  options.name = text_of(given.name);
  options.discoverable = given.discoverable;
  options.password = text_of(given.password);
  options.encrypt = given.encrypt;
  options.data_dir = text_of(given.data_dir);
  if (given.seed != 0) options.seed = given.seed;
  options.limits.players = given.max_players;
  options.limits.rooms = given.max_rooms;
  options.rendezvous = text_of(given.rendezvous);
  options.listed = given.listed;
  return options;
}

RoomOptions room_options_from(const netcore_room_options* pointer) {
  const auto given = read_sized(pointer, "the room's options", default_room_options());
  RoomOptions options;
  options.tick_rate = given.tick_rate;
  options.size = given.size;
  options.spectators = given.spectators;
  options.modes = mode_from(given.modes);
  options.password = text_of(given.password);
  options.seat_expiry = duration_from(given.seat_expiry, "seat_expiry");
  options.room_expiry.reset();
  if (!(given.room_expiry < 0)) options.room_expiry = duration_from(given.room_expiry, "room_expiry");
  options.input_wait = duration_from(given.input_wait, "input_wait");
  return options;
}

class ServerObject final : public Endpoint {
 public:
  static constexpr const char* what = "a server";

  struct Request {
    JoinRequest request;
    std::string lobby;
  };

  ServerObject(ServerOptions options, std::unique_ptr<Transport> transport)
      : server{std::move(options), std::move(transport)} {}

  void run_update(Time now) override { server.update(now); }
  void run_wait(Duration limit) override { server.wait(limit); }

  const std::vector<LobbyListing>& listed_lobbies(bool fresh) override {
    if (fresh) lobbies_ = server.lobbies();
    return lobbies_;
  }

  std::uint64_t note_request(const ServerEvent& event) {
    if (event.kind != ServerEvent::Kind::join_requested) return 0;
    if (requests.size() == most_open_requests) requests.erase(requests.begin());
    return requests.emplace(new_handle(), Request{event.request, event.room.substr(0, event.room.find('/'))})
        .first->first;
  }

  // All games of this API have one C++ type, so the server cannot tell their profiles apart.
  void check_hosts(const std::string& lobby, const SchemaRules& game) const {
    const auto hosted = games.find(lobby);
    if (hosted == games.end() || hosted->second->id() == game.id()) return;
    throw std::invalid_argument{"the lobby \"" + lobby + "\" does not simulate " + std::string{game.id().name}};
  }

  // A room's world has the types of its lobby's game, whatever the caller's are.
  void check_types(const AnyRoom& room, const SchemaRules& game) const {
    const std::string name = room.listing().name;
    const SchemaRules& hosted = *games.at(name.substr(0, name.find('/')));
    if (hosted.entity.size() == game.entity.size() && hosted.shared.size() == game.shared.size() &&
        hosted.settings.size() == game.settings.size()) {
      return;
    }
    throw std::invalid_argument{"the room \"" + name + "\" has a game of this name with other types"};
  }

  Server server;
  std::map<std::string, std::shared_ptr<const SchemaRules>> games;  // by lobby
  std::map<std::uint64_t, Request> requests;

 private:
  std::vector<LobbyListing> lobbies_;
};

class RoomObject final : public Object, public WorldSource, public Moderator, public AnyRoom {
 public:
  static constexpr const char* what = "a room";

  RoomObject(std::shared_ptr<const SchemaRules> rules, AnyRoom room)
      : WorldSource{std::move(rules)}, AnyRoom{std::move(room)} {}

  using AnyRoom::emit_packed;
  using AnyRoom::poll_packed_leaver;
  using AnyRoom::submit_packed;

  [[nodiscard]] const detail::Simulation* find_world(netcore_which /*which*/,
                                                     std::optional<Feed> /*feed*/) const override {
    return simulation();
  }
  std::optional<Fired<Bytes>> next_event() override { return poll_packed_event(); }
  void kick_player(PlayerId player, const std::string& why) override { kick(player, why); }
  void switch_all(Mode mode) override { switch_everyone(mode); }

  // What was last given out.
  Bytes saved;
  std::optional<detail::PackedLeaver> leaver;
};

}  // namespace

netcore_result netcore_default_server_options(netcore_server_options* options) {
  return catching([&] { write_sized(options, "options", default_server_options()); });
}

netcore_result netcore_default_lobby_options(netcore_lobby_options* options) {
  return catching([&] { write_sized(options, "options", default_lobby_options()); });
}

netcore_result netcore_default_room_options(netcore_room_options* options) {
  return catching([&] { write_sized(options, "options", default_room_options()); });
}

netcore_result netcore_server_create(const netcore_server_options* options, netcore_handle* server) {
  return create(server, [&] {
    const auto given = read_sized(options, "options", default_server_options());
    ServerOptions chosen = server_options_from(given);
    std::unique_ptr<Transport> transport;
    if (given.network != 0) {
      const Address address{loopback_host, chosen.port == 0 ? default_port : chosen.port};
      transport = object_of<NetworkObject>(given.network)->network.listen(address);
    }
    return std::make_shared<ServerObject>(std::move(chosen), std::move(transport));
  });
}

netcore_result netcore_server_host(netcore_handle server, netcore_handle game, const void* settings,
                                   const netcore_lobby_options* lobby, const netcore_room_options* rooms) {
  return with<ServerObject>(server, [&](ServerObject& self) {
    const auto given = lobby ? read_sized(lobby, "lobby", default_lobby_options()) : default_lobby_options();
    LobbyOptions options;
    options.name = text_of(given.name);
    if (rooms) options.rooms = room_options_from(rooms);
    options.clients_open_rooms = given.clients_open_rooms;
    options.review_joins = given.review_joins;
    if (game == 0) return self.server.host_relay(options);

    const auto rules = object_of<SchemaRules>(game);
    const Value chosen{rules->settings, settings ? settings : rules->settings.blank()};
    (self.server.*CApi::add_lobby)(rules, chosen.packed(), options);
    self.games[options.name] = rules;
  });
}

netcore_result netcore_server_poll(netcore_handle server, netcore_server_event* event) {
  return with<ServerObject>(server, [&](ServerObject& self) {
    sized(event, "event");
    const std::optional<ServerEvent> next = self.server.poll();
    if (!next) return false;
    self.forget_texts();
    write_sized(event, "event",
                {.kind = static_cast<netcore_server_event_kind>(next->kind),
                 .room = self.keep(next->room),
                 .name = self.keep(next->name),
                 .text = self.keep(next->text),
                 .address = next->address ? self.keep(to_string(*next->address)) : "",
                 .request = self.note_request(*next),
                 .player = next->player.value,
                 .seats = next->seats});
    return true;
  });
}

netcore_result netcore_server_read_stats(netcore_handle server, netcore_server_stats* stats) {
  return with<ServerObject>(server, [&](const ServerObject& self) {
    const ServerStats all = self.server.stats();
    write_sized(stats, "stats",
                {.port = self.server.address().port,
                 .connections = all.connections,
                 .players = all.players,
                 .spectators = all.spectators,
                 .rooms = all.rooms,
                 .ticks = all.ticks,
                 .late_ticks = all.late_ticks,
                 .bytes_sent = all.traffic.bytes_sent,
                 .bytes_received = all.traffic.bytes_received,
                 .inputs_refused = all.inputs_refused,
                 .desyncs = all.desyncs,
                 .stopped = self.server.stopped()});
  });
}

netcore_result netcore_server_invite(netcore_handle server, const char* host, const char** invite) {
  return with<ServerObject>(server, [&](ServerObject& self) {
    const std::string text = to_string(self.server.invite(text_of(host)));
    self.forget_texts();
    *required(invite, "invite") = self.keep(text);
  });
}

netcore_result netcore_server_admit(netcore_handle server, uint64_t request, netcore_handle game, const void* profile,
                                    uint32_t* player) {
  return with<ServerObject>(server, [&](ServerObject& self) {
    if (player) *player = 0;
    const auto asked = self.requests.find(request);
    if (asked == self.requests.end()) return false;
    PlayerId admitted;
    if (profile) {
      const auto rules = object_of<SchemaRules>(game);
      self.check_hosts(asked->second.lobby, *rules);
      admitted = (self.server.*CApi::admit)(asked->second.request, rules->id(), rules->profile_type(),
                                            Value{rules->profile, profile}.packed(), PlayerId{});
    } else {
      admitted = self.server.admit(asked->second.request);
    }
    self.requests.erase(asked);
    if (player) *player = admitted.value;
    return static_cast<bool>(admitted);
  });
}

netcore_result netcore_server_refuse(netcore_handle server, uint64_t request, const char* why) {
  return with<ServerObject>(server, [&](ServerObject& self) {
    const auto asked = self.requests.extract(request);
    if (asked) self.server.refuse(asked.mapped().request, text_of(why));
    return !asked.empty();
  });
}

netcore_result netcore_server_stop(netcore_handle server, const char* why) {
  return with<ServerObject>(server, [&](ServerObject& self) { why ? self.server.stop(why) : self.server.stop(); });
}

netcore_result netcore_room_open(netcore_handle server, netcore_handle game, const char* name, const void* settings,
                                 const netcore_room_options* options, const void* saved, uint32_t saved_size,
                                 netcore_handle* room) {
  return create(room, [&] {
    const auto self = object_of<ServerObject>(server);
    const auto rules = object_of<SchemaRules>(game);
    const auto* first = static_cast<const std::byte*>(saved);
    AnyRoom opened = (self->server.*CApi::open_room)(
        required(name, "name"), rules->id(),
        settings ? std::optional{Value{rules->settings, settings}.packed()} : std::nullopt,
        options ? std::optional{room_options_from(options)} : std::nullopt,
        saved ? std::optional{Bytes{first, first + saved_size}} : std::nullopt);
    self->check_types(opened, *rules);
    return std::make_shared<RoomObject>(rules, std::move(opened));
  });
}

netcore_result netcore_room_find(netcore_handle server, netcore_handle game, const char* name, netcore_handle* room) {
  return create(room, [&]() -> std::shared_ptr<RoomObject> {
    const auto self = object_of<ServerObject>(server);
    const auto rules = object_of<SchemaRules>(game);
    std::optional<AnyRoom> found = (self->server.*CApi::find_room)(required(name, "name"), rules->id());
    if (!found) return nullptr;
    self->check_types(*found, *rules);
    return std::make_shared<RoomObject>(rules, std::move(*found));
  });
}

netcore_result netcore_room_submit(netcore_handle room, const void* command) {
  return with<RoomObject>(room, [&](RoomObject& self) {
    self.submit_packed(Value{self.game().command, command}.packed());
  });
}

netcore_result netcore_room_emit_reliable(netcore_handle room, const void* event, const netcore_presence* where) {
  return with<RoomObject>(room, [&](RoomObject& self) {
    Value blank{self.game().event};
    self.emit_packed(detail::make_message(Value{self.game().event, event}.saver(), blank.slot(),
                                          where ? presence_from(*where) : Presence{.audience = Audience::everyone}));
  });
}

netcore_result netcore_room_poll_leaver(netcore_handle room, netcore_player* player, netcore_entities* owned) {
  return with<RoomObject>(room, [&](RoomObject& self) {
    required(player, "player");
    required(owned, "owned");
    self.leaver = self.poll_packed_leaver();
    if (!self.leaver) return false;
    *player = {self.leaver->player.name.c_str(), self.leaver->player.id.value, self.leaver->player.connected};
    *owned = SchemaSimulation::of(*self.leaver->belongings).view().entities;
    return true;
  });
}

netcore_result netcore_room_save(netcore_handle room, const void** saved, uint32_t* size) {
  return with<RoomObject>(room, [&](RoomObject& self) {
    self.saved = self.save();
    *required(saved, "saved") = self.saved.data();
    *required(size, "size") = static_cast<std::uint32_t>(self.saved.size());
  });
}

netcore_result netcore_room_close(netcore_handle room, const char* why) {
  return with<RoomObject>(room, [&](RoomObject& self) { self.close(text_of(why)); });
}
