#include "server/standby.hpp"

#include <stdexcept>
#include <utility>

#include "security/seat_token.hpp"

namespace netcore::detail {
namespace {

// As long as the other clients wait before they dial again.
constexpr Duration takeover_silence = std::chrono::seconds{1};

}  // namespace

Standby::Standby(const Server& server, ClientOptions guest) : server_{server}, guest_{std::move(guest)} {
  if (!guest_.join || guest_.join->tokens.empty()) {
    throw std::invalid_argument{"a standby needs the `rejoin_options` of a client that has a seat"};
  }
  const Rules* rules = nullptr;
  try {
    rules = server_.lobbies->locate(guest_.join->room).lobby->rules.get();
  } catch (const Refusal& refusal) {
    throw std::invalid_argument{"a standby must host the room's lobby too: " + refusal.text};
  }
  if (!rules) throw std::invalid_argument{"a relay lobby cannot stand by"};
  login_ = {std::string{rules->id().name}, rules->id().version, rules->assets_hash()};
  link_ = std::make_unique<ServerLink>(guest_, *server_.options, login_);
  server_.lobbies->standing_by = true;
  if (server_.code) server_.code->own(std::nullopt);
}

void Standby::update(Time now) {
  if (!link_) return;
  link_->begin_update(now);
  while (std::optional<ServerLink::Incoming> incoming = link_ ? link_->poll() : std::nullopt) {
    claim_until_ ? claim(*incoming, now) : follow(*incoming, now);
  }
  if (!link_) return;
  link_->end_update();
  if (claim_until_ && (now > *claim_until_ || taken_.expired())) return end();

  // If this machine has stood still itself, the host has had no chance to be heard.
  const bool overslept = now - std::exchange(updated_at_, now) > takeover_silence / 2;
  if (overslept || !copy_ || !copy_->is_whole() || link_->silence() < takeover_silence) return;
  old_host_ = link_->place();
  const bool was_tunnelled = link_->stats.tunnelled;
  Room* room = take_over(now);
  if (!room || was_tunnelled) return end();
  taken_ = room->weak_from_this();
  claim_until_ = now + room->options().seat_expiry;
  link_->connection.keep_to_last_server();
}

void Standby::follow(ServerLink::Incoming& incoming, Time now) {
  if (std::holds_alternative<ServerLink::Up>(incoming)) {
    offer();
  } else if (auto* message = std::get_if<fleet::Message>(&incoming)) {
    copy(*message, now);
  } else if (const auto* out = std::get_if<notice::Out>(&incoming)) {
    const bool is_ordinary = out->reason == Reason::left || out->reason == Reason::server_stopped;
    end(is_ordinary ? "" : out->text);
  }
}

void Standby::offer() {
  copy_.reset();
  const JoinOptions& join = *guest_.join;
  link_->connection.send(
      msg::Standby{join.room, link_->connection.credentials().prove(join.tokens.front()), server_.port, server_.key});
}

void Standby::copy(fleet::Message& message, Time now) {
  try {
    if (const auto* offer = std::get_if<fleet::Offer>(&message.body)) {
      link_->connection.settle();
      id_ = message.id;
      copy_.emplace(offer->info, server_.lobbies->place_for(offer->info).lobby->rules,
                    server_.options->limits.log_memory);
    } else if (!copy_ || message.id != id_) {
      return;
    } else if (auto* commit = std::get_if<fleet::Commit>(&message.body); commit && copy_->is_sealed()) {
      if (Room* room = take_over(now)) room->take(std::move(*commit));
      end();
    } else {
      copy_->apply(message.body);
    }
  } catch (const Refusal& refusal) {
    end(refusal.text);
  } catch (const std::exception& error) {
    end(error.what());
  }
}

Room* Standby::take_over(Time now) {
  RoomCopy copy = *std::exchange(copy_, std::nullopt);
  // Clients may have seen ticks that the copy has not, and must start from a base.
  if (!copy.is_sealed()) copy.state->run = random_number();
  std::optional<CodeOwnership> code = copy.state->join_code;
  try {
    const Lobbies::Place place = server_.lobbies->place_for(copy.info);
    Room& room = server_.lobbies->adopt(place, std::move(copy), id_, "from its host, who has left or is cut off");
    room.await_players(now, std::nullopt);
    server_.lobbies->standing_by = false;
    if (server_.code)
      server_.code->own(code ? CodeOwnership{code->seed, code->term + 1} : CodeOwnership{make_secret_key()});
    return &room;
  } catch (const std::exception& error) {
    end(error.what());
    return nullptr;
  }
}

void Standby::claim(ServerLink::Incoming& incoming, Time now) {
  const std::shared_ptr<Room> room = taken_.lock();
  if (!room || !room->is_open() || std::holds_alternative<notice::Out>(incoming)) return end();
  if (std::holds_alternative<ServerLink::Up>(incoming)) {
    link_->connection.send(msg::Claim{id_, server_.clients->people_in(room.get(), now)});
  } else if (const auto* answer = std::get_if<msg::ClaimAnswer>(&incoming)) {
    if (answer->host_keeps) {
      if (server_.code) old_host_.code = static_cast<std::uint64_t>(server_.code->certificate().code());
      server_.lobbies->forward(*room, old_host_, now);
      if (server_.code) server_.code->own(std::nullopt);
    }
    end();
  }
}

void Standby::end(const std::string& why) {
  if (!why.empty()) server_.reporter->warn("this server is no standby: " + why, guest_.join->room);
  stop();
}

void Standby::stop() {
  if (link_) link_->connection.close();
  link_.reset();
  copy_.reset();
}

}  // namespace netcore::detail
