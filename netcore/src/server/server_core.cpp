#include "server/server_core.hpp"

#include <algorithm>
#include <stdexcept>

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

ServerOptions checked(ServerOptions options) {
  check_limits(options.limits);
  return options;
}

std::unique_ptr<JournalStore> open_data_folder(const ServerOptions& options) {
  return options.data_dir.empty() ? nullptr : std::make_unique<JournalStore>(options.data_dir, options.limits);
}

SecretKey choose_key(const ServerOptions& options, JournalStore* journals) {
  if (options.key) return *options.key;
  return journals ? journals->key(make_secret_key) : make_secret_key();
}

}  // namespace

ServerCore::ServerCore(ServerOptions options, std::unique_ptr<Transport> transport)
    : options_{checked(std::move(options))},
      journals_{open_data_folder(options_)},
      key_{choose_key(options_, journals_.get())},
      transport_{secured(std::move(transport))},
      factory_{options_, key_.secret.bytes, journals_.get(), reporter_},
      lobbies_{options_.limits, factory_, reporter_},
      admission_{options_.limits, lobbies_, factory_, reporter_},
      requests_{options_, lobbies_, admission_},
      clients_{*transport_, options_.limits, reporter_},
      instance_{random_number()} {}

ServerCore::~ServerCore() { lobbies_.close_all({Reason::server_stopped, {}}); }

std::unique_ptr<Transport> ServerCore::secured(std::unique_ptr<Transport> transport) {
  if (!transport) {
    transport = listen(
        options_, [this] { return card(); }, [this](std::string text) { reporter_.warn(std::move(text)); });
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
  lobbies_.update(now);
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

void ServerCore::stop(const std::string& why) {
  if (stopping_) return;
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
  if (stopping_) return {};
  const auto in_a_room = [](const auto& entry) { return !entry.second->member.expired(); };
  ServerCard card{.name = options_.name,
                  .game = std::string{lobbies_.first_game()},
                  .players = static_cast<std::uint32_t>(std::ranges::count_if(clients_.all(), in_a_room)),
                  .max_players = static_cast<std::uint32_t>(options_.limits.players),
                  .instance = instance_};
  if (encrypts()) card.key = public_key();
  return card;
}

}  // namespace netcore::detail
