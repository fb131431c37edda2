#include "server/server_core.hpp"

#include <algorithm>
#include <stdexcept>

#include "netcore/text.hpp"
#include "platform/wait.hpp"
#include "security/crypto.hpp"
#include "security/secure_transport.hpp"
#include "server/listen.hpp"
#include "server/option_checks.hpp"
#include "transport/raw_bytes.hpp"

namespace netcore::detail {
namespace {

using namespace std::chrono_literals;

constexpr Duration sweep_interval = 100ms;
// With this many clients a datagram is always about to arrive, and waking for each would cost more than the game.
constexpr std::size_t busy_connections = 64;
constexpr Duration busy_nap = 10ms;
// A call to another server has a socket of its own, which does not end a wait.
constexpr Duration moving_nap = 1ms;
constexpr Duration standby_nap = 20ms;

ServerOptions checked(ServerOptions options) {
  check_limits(options.limits);
  if (!options.rendezvous.empty() && !options.encrypt) throw std::invalid_argument{"a join code needs encryption"};
  if (options.listed && options.rendezvous.empty()) throw std::invalid_argument{"listing needs a rendezvous server"};
  return options;
}

std::unique_ptr<JournalStore> open_data_folder(const ServerOptions& options) {
  return options.data_dir.empty() ? nullptr : std::make_unique<JournalStore>(options.data_dir, options.limits);
}

SecretKey choose_key(const ServerOptions& options, JournalStore* journals) {
  if (options.key) return *options.key;
  return journals ? journals->key(make_secret_key) : make_secret_key();
}

// Where a stranger could sit down. None while no room is open, as the first guest opens one.
std::optional<std::uint32_t> vacant_seats(const std::vector<LobbyListing>& lobbies) {
  std::optional<std::uint32_t> vacant;
  for (const LobbyListing& lobby : lobbies) {
    for (const RoomListing& room : lobby.rooms) {
      const int seats = room.joinable && !room.locked ? std::max(room.size - room.players, 0) : 0;
      vacant = vacant.value_or(0) + static_cast<std::uint32_t>(seats);
    }
  }
  return vacant;
}

}  // namespace

ServerCore::ServerCore(ServerOptions options, std::unique_ptr<Transport> transport)
    : options_{checked(std::move(options))},
      journals_{open_data_folder(options_)},
      key_{choose_key(options_, journals_.get())},
      transport_{secured(std::move(transport))},
      factory_{options_, key_.secret.bytes, journals_.get(), reporter_},
      lobbies_{options_.limits, factory_, reporter_},
      instance_{random_number()} {
  lobbies_.inherit(take_forwards(options_.data_dir));
}

ServerCore::~ServerCore() { lobbies_.close_all({Reason::server_stopped, {}}); }

std::unique_ptr<Transport> ServerCore::secured(std::unique_ptr<Transport> transport) {
  const auto status = [this] {
    ServerCard own = card();
    if (const auto vacant = options_.listed ? vacant_seats(lobbies_.listings()) : std::nullopt) {
      own.max_players = std::min(own.max_players, own.players + *vacant);
    }
    return HostSocket::Status{options_.listed && own.max_players > 0 ? std::optional{own} : std::nullopt,
                              clients_.people_in(nullptr, now_)};
  };
  const auto get_code = [&](std::shared_ptr<DatagramSocket>& socket) {
    if (options_.rendezvous.empty()) return;
    socket = code_ = std::make_shared<HostSocket>(socket, options_.rendezvous, key_.public_key, status);
    code_->own(CodeOwnership{subkey(key_.secret.bytes, "join code").bytes});
  };
  if (transport && !options_.rendezvous.empty()) {
    throw std::invalid_argument{"a transport of your own takes no rendezvous server"};
  }
  if (!transport) {
    transport = listen(
        options_, [this] { return card(); }, [this](std::string text) { reporter_.warn(std::move(text)); }, get_code);
  }
  if (!options_.encrypt) return transport;
  const auto handshakes = static_cast<std::uint32_t>(options_.limits.handshakes_per_second);
  auto secure = secure_server(std::move(transport), key_.secret.bytes, {.handshakes_per_second = handshakes});
  secure_ = secure.get();
  return secure;
}

void ServerCore::update(Time now) {
  now_ = now;
  transport_->update(now);
  receive();

  // Bases go out before the next tick's packets, which build on them.
  clients_.pump_bulk(now);
  if (standby_) standby_->update(now);
  lobbies_.update(now);
  mover_.update(now);
  importer_.update(now);
  standbys_.update();
  if (code_) take_rendezvous_news();
  // What is pumped must not delay the live packets by sharing their datagrams.
  if (clients_.has_bulk_waiting()) transport_->flush();
  clients_.pump_bulk(now);
  if (journals_) journals_->update(now);
  if (now >= next_sweep_) sweep();
  clients_.remove_ended(now);
  transport_->flush();
}

void ServerCore::wait(Duration limit) {
  Time until = lobbies_.next_update();
  if (!clients_.all().empty() || stopping_) until = std::min(until, next_sweep_.value_or(Time{}));
  if (standby_ && !standby_->has_ended()) limit = std::min(limit, standby_nap);
  if (mover_.is_busy()) limit = std::min(limit, moving_nap);
  const Duration left = std::clamp(until - std::min(until, netcore::now()), Duration{}, limit);
  if (clients_.all().size() >= busy_connections && !clients_.has_bulk_waiting()) {
    platform::sleep_for(std::min(left, busy_nap));
  } else {
    transport_->wait(left);
  }
}

void ServerCore::accept(LinkId link) {
  const std::optional<noise::Handshake> handshake = secure_ ? secure_->handshake(link) : std::nullopt;
  RemoteClient& client = clients_.add(link, handshake ? view_of(handshake->hash) : ByteView{}, now_);
  if (stopping_) dismiss(client);
}

void ServerCore::dismiss(RemoteClient& client) {
  if (!client.member.expired() && client.room->will_resume()) return client.connection.end_for_restart(stopping_->text);
  // It may be one whose room will resume, dialling again. A goodbye would make it give up.
  if (journals_ && !client.login.is_done()) return client.connection.drop();
  client.connection.end(*stopping_);
}

void ServerCore::receive() {
  const auto take = [this](const TransportEvent& event) {
    handle(event);
    clients_.remove_ended(now_);
  };
  while (const std::optional<TransportEvent> event = transport_->poll()) {
    const bool is_live = event->kind == TransportEvent::Kind::received && event->channel == Channel::live;
    if (is_live) batch_.add(event->link, event->data);
    if (!is_live || batch_.is_full()) batch_.drain(take);
    if (!is_live) take(*event);
  }
  batch_.drain(take);
}

void ServerCore::handle(const TransportEvent& event) {
  if (event.kind == TransportEvent::Kind::connected) return accept(event.link);
  RemoteClient* client = clients_.find(event.link);
  if (!client) return;
  if (event.kind == TransportEvent::Kind::closed) return client->connection.drop();

  try {
    requests_.receive(*client, event.channel, event.data, now_);
  } catch (const DecodeError&) {
    ++reporter_.stats.malformed;
  } catch (const Refusal& refusal) {
    client->connection.end(refusal);
  }
}

void ServerCore::sweep() {
  const std::optional<Time> due = std::exchange(next_sweep_, now_ + sweep_interval);
  clients_.enforce_deadlines(now_, !due || now_ - *due > options_.limits.silence_timeout / 2);
  if (!journals_) return;

  for (std::string& room : due ? std::vector<std::string>{} : orphaned_rooms()) {
    reporter_.warn("the room is not resumed, as the server has no lobby of that name; its journal stays", room);
  }
  for (std::string& text : journals_->take_warnings()) reporter_.warn(std::move(text));
  for (std::string& path : journals_->take_removed()) {
    reporter_.events.post({.kind = ServerEvent::Kind::replay_removed, .text = std::move(path)});
  }
}

void ServerCore::take_rendezvous_news() {
  while (const std::optional<HostSocket::News> news = code_->poll()) {
    if (const auto* code = std::get_if<JoinCode>(&*news)) {
      reporter_.events.post({.kind = ServerEvent::Kind::join_code, .text = to_string(*code)});
    } else if (const auto* trouble = std::get_if<HostSocket::Trouble>(&*news)) {
      reporter_.warn(trouble->text);
    } else if (code_->ownership()) {
      standbys_.settle(std::get<rv::Superseded>(*news), now_);
    }
  }
}

void ServerCore::add_lobby(std::shared_ptr<const Rules> rules, Bytes settings, LobbyOptions lobby) {
  // A standby can host under the code for ever, so this one must not follow from a key that is kept.
  if (lobby.host_migration && code_ && code_->ownership()) code_->own(CodeOwnership{make_secret_key()});
  lobbies_.add(std::move(rules), std::move(settings), std::move(lobby));
  mover_.adopt_handovers();
  importer_.note_resumed();
}

void ServerCore::set_options(const ServerOptions& options) {
  check_limits(options.limits);
  if (options.listed && !code_) throw std::invalid_argument{"listing needs a rendezvous server"};
  options_.name = options.name;
  options_.password = options.password;
  options_.fleet_secret = options.fleet_secret;
  options_.listed = options.listed;
  options_.public_address = options.public_address;
  options_.limits = options.limits;
  requests_.set_secrets(options_);
}

void ServerCore::announce(const std::string& text) {
  constexpr std::size_t longest = 1024;
  if (text.empty() || text.size() > longest || !is_printable(text)) {
    throw std::invalid_argument{"an announcement is one line of 1 to 1024 bytes, with no control characters"};
  }
  for (const auto& [link, client] : clients_.all()) {
    if (client->login.is_done() && !client->is_server) client->connection.send(msg::Announcement{text});
  }
}

void ServerCore::drain(const std::string& to) {
  mover_.move_all(to);
  lobbies_.draining = true;
  lobbies_.overflow.reset();
  drains_by_moving_ = !to.empty();
}

void ServerCore::stop_draining() {
  drain({});
  lobbies_.draining = false;
}

// An empty room that stays keeps its journal, and resumes at the next start.
bool ServerCore::drained() const {
  const auto is_in_the_way = [this](const Room* room) {
    return room->is_open() && (room->occupancy() > 0 || (drains_by_moving_ && !room->is_unused()));
  };
  return lobbies_.draining && !mover_.is_busy() && lobbies_.occupancy() == 0 &&
         std::ranges::none_of(lobbies_.rooms(), is_in_the_way);
}

void ServerCore::stand_by(const ClientOptions& guest) {
  if (std::ranges::any_of(lobbies_.rooms(), &Room::is_open)) {
    throw std::invalid_argument{"a server that has a room cannot stand by"};
  }
  if (standby_) standby_->stop();
  standby_.emplace(Standby::Server{&options_, &lobbies_, &clients_, code_.get(), &reporter_, address().port,
                                   encrypts() ? std::optional{public_key()} : std::nullopt},
                   guest);
}

std::string ServerCore::join_code() const { return code_ && code_->code() ? to_string(*code_->code()) : ""; }

std::vector<PlayerListing> ServerCore::players() const {
  std::vector<PlayerListing> players;
  for (const Room* room : lobbies_.rooms()) {
    for (const auto& seat : room->seats().all()) {
      if (seat->is_leaving() || room->handover()) continue;
      PlayerListing& listing = players.emplace_back(
          PlayerListing{room->info().name, seat->player(), seat->name(), seat->address, false, seat->muted});
      RemoteClient* client = seat->holder() ? clients_.find(*seat->holder()) : nullptr;
      if (!client) continue;
      listing.connected = true;
      listing.is_bot = client->login.game().role == msg::Login::Role::bot;
      listing.round_trip = client->connection.budget().round_trip();
      listing.loss = client->connection.budget().loss();
    }
  }
  return players;
}

void ServerCore::stop(const std::string& why) {
  if (stopping_) return;
  mover_.stop();
  try {
    if (lobbies_.draining) save_forwards(options_.data_dir, lobbies_.forwards());
  } catch (const std::system_error& error) {
    reporter_.warn(std::string{"the next start will not know where the rooms went: "} + error.what());
  }
  if (standby_) standby_->stop();
  standbys_.hand_over_all(now_);
  if (code_) code_->own(std::nullopt);
  stopping_ = Refusal{Reason::server_stopped, why};
  for (const auto& [link, client] : clients_.all()) dismiss(*client);
  lobbies_.close_all(*stopping_);
  clients_.remove_ended(now_);
  transport_->flush();
}

RemoteClient* ServerCore::awaiting(JoinRequest request) const {
  RemoteClient* client = clients_.find(request.link);
  return client && client->review && client->reviews_asked == request.number ? client : nullptr;
}

PlayerId ServerCore::admit(JoinRequest request, const std::type_info* profile_type, const Admission::Verdict& verdict) {
  RemoteClient* client = awaiting(request);
  if (!client) return {};
  const auto& rules = lobbies_.locate(client->review->join.options.room).lobby->rules;
  if (rules && profile_type && *profile_type != rules->profile_type()) {
    throw std::invalid_argument{"admit was given something other than the Profile of " + std::string{rules->id().name}};
  }
  const msg::Join join = std::exchange(client->review, std::nullopt)->join;
  admission_.join(*client, join, now_, &verdict);
  const std::shared_ptr<Member> member = client->member.lock();
  return member && !member->seats().empty() ? member->seats().front()->player() : PlayerId{};
}

void ServerCore::refuse(JoinRequest request, std::string why) {
  RemoteClient* client = awaiting(request);
  if (!client) return;
  client->connection.turn_away(client->review->join.visit, {Reason::refused, std::move(why)});
  client->review.reset();
}

std::vector<std::string> ServerCore::orphaned_rooms() const {
  return journals_ ? journals_->unclaimed() : std::vector<std::string>{};
}

ServerStats ServerCore::stats() const {
  ServerStats stats = reporter_.stats;
  stats.connections = static_cast<int>(clients_.all().size());
  stats.traffic = transport_->traffic();
  for (const Room* room : lobbies_.rooms()) {
    if (room->is_open()) room->add_to(stats);
  }
  if (journals_) {
    stats.journal_failures = journals_->stats().write_failures;
    stats.journals_failing = static_cast<int>(journals_->stats().failing_journals);
  }
  return stats;
}

ServerCard ServerCore::card() const {
  if (stopping_ || lobbies_.draining || lobbies_.standing_by) return {};
  ServerCard card{.name = card_text(options_.name),
                  .game = card_text(lobbies_.first_game()),
                  .max_players = static_cast<std::uint32_t>(options_.limits.players),
                  .instance = instance_,
                  .locked = !options_.password.empty()};
  for (const auto& [link, client] : clients_.all()) {
    const auto member = client->member.lock();
    if (!member) continue;
    const auto heads = static_cast<std::uint32_t>(std::max<std::size_t>(member->seats().size(), 1));
    card.players += heads;
    if (client->login.game().role == msg::Login::Role::bot) card.bots += heads;
  }
  if (encrypts()) card.key = public_key();
  return card;
}

}  // namespace netcore::detail
