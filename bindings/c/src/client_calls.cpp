#include <sstream>

#include "convert.hpp"
#include "netcore/client.hpp"
#include "netcore/link_simulator.hpp"
#include "roles.hpp"

using namespace netcore;
using namespace netcore::c_api;

static_assert(static_cast<int>(Status::ended) == NETCORE_STATUS_ENDED);
static_assert(static_cast<int>(Reason::banned) == NETCORE_REASON_BANNED);
static_assert(static_cast<int>(Base::keyframe) == NETCORE_BASE_KEYFRAME);
static_assert(static_cast<int>(JoinOptions::Open::as_creator) == NETCORE_OPEN_AS_CREATOR);

namespace {

netcore_client_options default_client_options() {
  static const ClientOptions usual;
  return {.address = usual.address.c_str(),
          .connect_timeout = to_c(usual.connect_timeout),
          .reconnect_timeout = to_c(usual.reconnect_timeout),
          .encrypt = usual.encrypt};
}

netcore_join_options default_join_options() {
  static const JoinOptions usual;
  return {.room = usual.room.c_str(), .names = usual.names.front().c_str()};
}

netcore_tuning default_tuning() {
  const Tuning usual;
  return {0, usual.input_delay, usual.predict, usual.predict_others, usual.interpolate};
}

std::vector<std::string> lines_of(const char* text) {
  std::vector<std::string> lines;
  std::istringstream in{text_of(text)};
  for (std::string line; std::getline(in, line);) lines.push_back(line);
  return lines;
}

Base base_from(netcore_base base) { return static_cast<Base>(checked_enum(base, NETCORE_BASE_KEYFRAME, "base")); }

JoinOptions join_from(const netcore_join_options* pointer, const SchemaRules& game, const void* settings) {
  const auto given = read_sized(pointer, "join", default_join_options());
  JoinOptions join{.room = text_of(given.room),
                   .names = lines_of(given.names),
                   .tokens = lines_of(given.tokens),
                   .room_password = text_of(given.room_password),
                   .ticket = text_of(given.ticket),
                   .open = static_cast<JoinOptions::Open>(checked_enum(given.open, NETCORE_OPEN_AS_CREATOR, "open"))};
  if (given.size != 0) join.wishes.size = given.size;
  if (given.tick_rate != 0) join.wishes.tick_rate = given.tick_rate;
  if (settings) join.settings = Value{game.settings, settings}.packed();
  return join;
}

ClientOptions client_options_from(const netcore_client_options& given) {
  ClientOptions options;
  options.address = text_of(given.address);
  options.mode = mode_from(given.mode);
  options.base = base_from(given.base);
  options.password = text_of(given.password);
  options.encrypt = given.encrypt;
  options.connect_timeout = duration_from(given.connect_timeout, "connect_timeout");
  options.reconnect_timeout = duration_from(given.reconnect_timeout, "reconnect_timeout");
  options.replay_file = text_of(given.replay_file);
  options.desync_dir = text_of(given.desync_dir);
  options.rendezvous = text_of(given.rendezvous);
  options.code = text_of(given.code);
  if (given.network != 0) options.catch_up_time.reset();  // It is real time, so a match would not repeat.
  return options;
}

// What lies between a client and its server, where a test has asked for something.
struct TestLink {
  std::shared_ptr<NetworkObject> memory;
  Address endpoint;
  std::shared_ptr<SimulatedSocket> socket;
};

class ClientObject final : public Endpoint, public WorldSource, public Moderator, public AnyClient {
 public:
  static constexpr const char* what = "a client";

  ClientObject(const std::shared_ptr<const SchemaRules>& rules, ClientOptions options,
               std::unique_ptr<Transport> transport, TestLink link)
      : WorldSource{rules}, AnyClient{rules, std::move(options), std::move(transport)}, link_{std::move(link)} {}

  using AnyClient::send_packed;
  using AnyClient::set_packed_input;

  void run_update(Time now) override { update(now); }
  void run_wait(Duration limit) override { wait(limit); }
  const std::vector<LobbyListing>& listed_lobbies(bool /*fresh*/) override { return lobbies_; }
  std::optional<Fired<Bytes>> next_event() override { return poll_packed_event(); }
  void kick_player(PlayerId id, const std::string& /*why*/) override { kick(id); }
  void switch_all(Mode to) override { switch_everyone(to); }

  [[nodiscard]] const detail::Simulation* find_world(netcore_which which, std::optional<Feed> feed) const override {
    if (which == NETCORE_WHICH_VIEW) return world(Which::view, feed);
    return world(which == NETCORE_WHICH_PREDICTED ? Which::predicted : Which::confirmed, feed);
  }

  void set_link(const LinkConditions& conditions) {
    if (link_.memory) return link_.memory->network.set_conditions(link_.endpoint, conditions);
    if (!link_.socket) throw std::logic_error{"this client has neither a network in memory nor a simulated link"};
    link_.socket->set_conditions(conditions);
  }

  std::optional<netcore_notice> next_notice() {
    while (std::optional<Notice> notice = poll()) {
      forget_texts();
      netcore_notice flat{.kind = -1, .text = "", .report = ""};
      flatten(*notice, flat);
      if (flat.kind >= 0) return flat;
    }
    return std::nullopt;
  }

 private:
  void flatten(Notice& notice, netcore_notice& flat) {
    if (const auto* joined = std::get_if<notice::Joined>(&notice)) {
      flat.kind = NETCORE_NOTICE_JOINED;
      flat.same_seats = joined->same_seats;
    } else if (const auto* out = std::get_if<notice::Out>(&notice)) {
      flat.kind = NETCORE_NOTICE_OUT;
      flat.reason = static_cast<netcore_reason>(out->reason);
      flat.text = keep(out->text);
    } else if (const auto* changed = std::get_if<notice::ModeChanged>(&notice)) {
      flat.kind = NETCORE_NOTICE_MODE_CHANGED;
      flat.mode = to_c(changed->mode);
      flat.text = keep(changed->why);
    } else if (const auto* desync = std::get_if<notice::Desync>(&notice)) {
      flat.kind = NETCORE_NOTICE_DESYNC;
      flat.tick = desync->tick.value;
      flat.text = keep(to_c(desync->differences));
      flat.report = keep(desync->report);
    } else if (const auto* done = std::get_if<notice::CommandDone>(&notice)) {
      flat.kind = NETCORE_NOTICE_COMMAND_DONE;
      flat.seat = static_cast<std::uint32_t>(done->seat);
      flat.number = done->number;
      flat.applied = done->applied;
    } else if (auto* listed = std::get_if<notice::Lobbies>(&notice)) {
      flat.kind = NETCORE_NOTICE_LOBBIES;
      lobbies_ = std::move(listed->lobbies);
    } else if (const auto* warning = std::get_if<notice::Warning>(&notice)) {
      flat.kind = NETCORE_NOTICE_WARNING;
      flat.text = keep(warning->text);
    }
  }

  TestLink link_;
  std::vector<LobbyListing> lobbies_;
};

netcore_client_stats stats_of(const ClientObject& client) {
  const ClientStats& all = client.stats();
  const FeedStats& feed = all.of(client.main_feed());
  return {.status = static_cast<netcore_status>(client.status()),
          .mode = to_c(client.mode()),
          .main_feed = to_c(mode_of(client.main_feed())),
          .server_tick = all.server_tick.value,
          .round_trip = to_c(all.round_trip),
          .jitter = to_c(all.jitter),
          .view_delay = to_c(all.view_delay),
          .loss_up = all.loss_up,
          .loss_down = all.loss_down,
          .bytes_sent = all.traffic.bytes_sent,
          .bytes_received = all.traffic.bytes_received,
          .inputs_late = all.inputs_late,
          .inputs_refused = all.inputs_refused,
          .corrections = feed.corrections,
          .desyncs = all.desyncs,
          .reconnects = all.reconnects,
          .progress = feed.progress,
          .rollback_depth = feed.rollback_depth,
          .is_creator = client.is_creator(),
          .closing = client.closing()};
}

}  // namespace

netcore_result netcore_default_client_options(netcore_client_options* options) {
  return catching([&] { write_sized(options, "options", default_client_options()); });
}

netcore_result netcore_default_join_options(netcore_join_options* options) {
  return catching([&] { write_sized(options, "options", default_join_options()); });
}

netcore_result netcore_default_tuning(netcore_tuning* tuning) {
  return catching([&] { write_sized(tuning, "tuning", default_tuning()); });
}

netcore_result netcore_client_create(netcore_handle game, const netcore_client_options* options,
                                     const netcore_join_options* join, netcore_handle* client) {
  return create(client, [&] {
    const auto rules = object_of<SchemaRules>(game);
    const auto given = read_sized(options, "options", default_client_options());
    ClientOptions chosen = client_options_from(given);
    chosen.join = join ? std::optional{join_from(join, *rules, nullptr)} : std::nullopt;
    TestLink link;
    std::unique_ptr<Transport> transport;
    if (given.network != 0) {
      link.memory = object_of<NetworkObject>(given.network);
      transport = link.memory->network.open();
      link.endpoint = transport->local_address();
    } else if (given.simulated_link) {
      link.socket = std::make_shared<SimulatedSocket>(open_udp({.ipv6 = Ipv6{}}), LinkConditions{});
      chosen.socket = link.socket;
    }
    return std::make_shared<ClientObject>(rules, std::move(chosen), std::move(transport), std::move(link));
  });
}

netcore_result netcore_client_poll(netcore_handle client, netcore_notice* notice) {
  return with<ClientObject>(client, [&](ClientObject& self) {
    sized(notice, "notice");
    const std::optional<netcore_notice> next = self.next_notice();
    if (next) write_sized(notice, "notice", *next);
    return next.has_value();
  });
}

netcore_result netcore_client_read_stats(netcore_handle client, netcore_client_stats* stats) {
  return with<ClientObject>(client, [&](const ClientObject& self) { write_sized(stats, "stats", stats_of(self)); });
}

netcore_result netcore_client_player(netcore_handle client, uint32_t seat, uint32_t* player) {
  return with<ClientObject>(client, [&](ClientObject& self) { *required(player, "player") = self.player(seat).value; });
}

netcore_result netcore_client_tokens(netcore_handle client, const char** tokens) {
  return with<ClientObject>(client, [&](ClientObject& self) {
    std::string lines;
    for (const std::string& token : self.tokens()) lines.append(lines.empty() ? "" : "\n").append(token);
    self.forget_texts();
    *required(tokens, "tokens") = self.keep(lines);
  });
}

netcore_result netcore_client_set_input(netcore_handle client, uint32_t seat, const void* input) {
  return with<ClientObject>(client, [&](ClientObject& self) {
    self.set_packed_input(detail::pack_bits(Value{self.game().input, input}.saver()), seat);
  });
}

netcore_result netcore_client_send(netcore_handle client, uint32_t seat, const void* command, uint32_t* number) {
  return with<ClientObject>(client, [&](ClientObject& self) {
    const std::uint32_t sent = self.send_packed(Value{self.game().command, command}.packed(), seat);
    if (number) *number = sent;
  });
}

netcore_result netcore_client_set_mode(netcore_handle client, netcore_mode mode) {
  return with<ClientObject>(client, [&](ClientObject& self) { self.set_mode(mode_from(mode)); });
}

netcore_result netcore_client_set_tuning(netcore_handle client, const netcore_tuning* tuning) {
  return with<ClientObject>(client, [&](ClientObject& self) {
    const auto given = read_sized(tuning, "tuning", default_tuning());
    self.set_tuning({.predict = given.predict,
                     .predict_others = given.predict_others,
                     .interpolate = given.interpolate,
                     .input_delay = given.input_delay});
  });
}

netcore_result netcore_client_set_link(netcore_handle client, const netcore_link_conditions* link) {
  return with<ClientObject>(client, [&](ClientObject& self) {
    required(link, "link");
    auto conditions = LinkConditions::even(duration_from(link->round_trip, "round_trip"), link->loss,
                                           duration_from(link->jitter, "jitter"));
    conditions.cut = link->cut;
    self.set_link(conditions);
  });
}

netcore_result netcore_client_join(netcore_handle client, const netcore_join_options* join, const void* settings) {
  return with<ClientObject>(client, [&](ClientObject& self) { self.join(join_from(join, self.game(), settings)); });
}

netcore_result netcore_client_leave(netcore_handle client) {
  return with<ClientObject>(client, [](ClientObject& self) { self.leave(); });
}

netcore_result netcore_client_disconnect(netcore_handle client) {
  return with<ClientObject>(client, [](ClientObject& self) { self.disconnect(); });
}

netcore_result netcore_client_rejoin(netcore_handle client, netcore_base base) {
  return with<ClientObject>(client, [&](ClientObject& self) { self.rejoin(base_from(base)); });
}

netcore_result netcore_client_list_lobbies(netcore_handle client) {
  return with<ClientObject>(client, [](ClientObject& self) { self.list_lobbies(); });
}

netcore_result netcore_client_follow(netcore_handle client, uint32_t player) {
  return with<ClientObject>(client, [&](ClientObject& self) { self.follow(PlayerId{player}); });
}

netcore_result netcore_client_corrupt_world(netcore_handle client) {
  return with<ClientObject>(client, [](ClientObject& self) { self.corrupt_world(); });
}
