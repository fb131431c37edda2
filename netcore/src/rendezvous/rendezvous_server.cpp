#include <stdexcept>
#include <utility>

#include "netcore/rendezvous.hpp"
#include "platform/wait.hpp"
#include "rendezvous/tunnel_table.hpp"
#include "transport/link_rules.hpp"
#include "transport/raw_bytes.hpp"
#include "wire/serializers.hpp"

namespace netcore {

using namespace detail;

class RendezvousServer::Core {
 public:
  Core(std::shared_ptr<DatagramSocket> own_socket, const RendezvousLimits& limits)
      : socket{std::move(own_socket)},
        limits_{limits},
        requests_{static_cast<std::uint32_t>(limits.requests_per_second), true} {}

  void update(Time now) {
    constexpr int most_reads = 65'536;  // so that a flood cannot keep the program from stopping
    now_ = now;
    socket->update(now);
    for (int reads = 0; reads < most_reads; ++reads) {
      const std::optional<DatagramSocket::Received> datagram = socket->receive();
      if (!datagram) break;
      if (!carry(*datagram) && !answer(*datagram)) ++stats_.rejected;
    }
    socket->flush();
    if (now >= next_sweep_) sweep();
  }

  [[nodiscard]] RendezvousStats stats() const {
    RendezvousStats stats = stats_;
    stats.hosts = static_cast<int>(hosts_.size());
    stats.tunnels = static_cast<int>(tunnels_.size());
    return stats;
  }

  std::shared_ptr<DatagramSocket> socket;

 private:
  struct Request {
    Path path;
    Nonce nonce = 0;
    Cookie cookie{};
  };

  struct Guesser {
    RateLimit allowance;
    JoinCode last_wrong{};  // A guest whose host is away asks again and again, which is no guessing.
  };

  bool carry(const DatagramSocket::Received& datagram) {
    const std::optional<TunnelId> id = tunnel_of(datagram.bytes);
    const Address& from = datagram.path.remote;
    const Path* to = id ? tunnels_.route(*id, from, wire_size(from, datagram.bytes), now_) : nullptr;
    if (!to) return false;
    socket->send(*to, datagram.bytes);
    stats_.tunnelled_bytes += datagram.bytes.size();
    return true;
  }

  // An address that is not proved may be a victim's: it gets no more than it sent, and spends no allowance.
  bool answer(const DatagramSocket::Received& datagram) {
    if (other_version_in(datagram.bytes) && datagram.bytes.size() > version_notice().size()) {
      socket->send(datagram.path, version_notice());
    }
    std::optional<rv::Message> message = decode_rendezvous(datagram.bytes);
    if (!message || !is_request(message->body)) return false;
    const Request request{datagram.path, message->nonce, message->cookie};
    if (!is_proved(request)) {
      const Bytes reply = encode({.nonce = request.nonce, .body = rv::NewCookie{cookie_for(request.path.remote, 0)}});
      if (reply.size() <= datagram.bytes.size()) socket->send(request.path, reply);
      return true;
    }
    return requests_.allow(request.path.remote, now_) &&
           std::visit([&](auto& body) { return handle(request, body); }, message->body);
  }

  [[nodiscard]] Cookie cookie_for(const Address& address, std::int64_t minutes_ago) const {
    const std::int64_t minute = now_.time_since_epoch() / std::chrono::minutes{1} - minutes_ago;
    Bytes message = to_bytes(address);
    const ByteView time = std::as_bytes(std::span{&minute, 1});
    message.insert(message.end(), time.begin(), time.end());
    return keyed_digest(secret_.bytes, "cookie", message);
  }

  [[nodiscard]] bool is_proved(const Request& request) const {
    return same_secret(view_of(request.cookie), view_of(cookie_for(request.path.remote, 0))) ||
           same_secret(view_of(request.cookie), view_of(cookie_for(request.path.remote, 1)));
  }

  bool reply(const Request& request, rv::Body body) const {
    socket->send(request.path, encode({.nonce = request.nonce, .body = std::move(body)}));
    return true;
  }

  static bool is_from(const HostDirectory::Host* host, const Request& request) {
    return host && host->nonce == request.nonce && host->path.remote == request.path.remote;
  }

  bool handle(const Request& request, rv::Register& registration) {
    const HostCertificate& certificate = registration.certificate;
    const JoinCode code = certificate.code();
    const HostDirectory::Host* known = hosts_.find(code);
    if (!is_from(known, request) || known->registration.certificate != certificate) {
      if (!is_signed_by(certificate.signer, proved_part(request.cookie, request.nonce), registration.proof) ||
          !certificate.is_genuine()) {
        return false;
      }
      if (known && known->registration.certificate.signer != certificate.signer) return false;
      if (known && known->registration.certificate.term > certificate.term) {
        return reply(request, rv::Superseded{known->registration.certificate, known->registration.people});
      }
    }
    const bool fits = hosts_.put(code, {request.path, request.nonce, std::move(registration), now_});
    return reply(request, fits ? rv::Body{rv::Registered{}} : rv::Refused{rv::Refused::Why::full});
  }

  bool handle(const Request& request, const rv::Unregister& leaving) {
    if (!is_from(hosts_.find(leaving.code), request)) return false;
    hosts_.erase(leaving.code);
    return true;
  }

  bool handle(const Request& request, rv::Lookup& lookup) {
    using Why = rv::Refused::Why;
    ++stats_.lookups;
    const std::optional<JoinCode> code = lookup.code ? lookup.code : hosts_.open_game(lookup.game);
    if (!code) return reply(request, rv::Refused{Why::no_free_game});
    const HostDirectory::Host* host = hosts_.find(*code);
    if (lookup.code && !may_try(origin_of(request.path.remote), *code, host != nullptr)) {
      return reply(request, rv::Refused{Why::too_many_guesses});
    }
    if (!host) return reply(request, rv::Refused{Why::unknown_code});

    const std::optional<TunnelId> tunnel = tunnels_.ask(request.path, *code, now_);
    lookup.candidates.insert(lookup.candidates.begin(), request.path.remote);
    reply({host->path, host->nonce}, rv::Introduction{std::move(lookup.candidates), tunnel});
    std::vector<Address> candidates = host->registration.candidates;
    candidates.push_back(host->path.remote);
    return reply(request, rv::Found{host->registration.certificate, std::move(candidates), tunnel});
  }

  // With no allowance left a right code is refused too, or the refusals would still tell which are wrong.
  bool may_try(Origin origin, JoinCode code, bool is_right) {
    constexpr Duration minute = std::chrono::minutes{1};
    if (is_right && !guessers_.contains(origin)) return true;
    Guesser& guesser = guessers_[origin];
    if (code == guesser.last_wrong) return true;
    RateLimit after = guesser.allowance;
    if (!after.allow(now_, minute / limits_.wrong_codes_per_minute, minute)) return false;
    if (is_right) return true;
    guesser = {after, code};
    ++stats_.wrong_codes;
    return true;
  }

  bool handle(const Request& request, const rv::Accept& accept) {
    tunnels_.accept(accept.tunnel, request.path.remote, request.nonce);
    return true;
  }

  bool handle(const Request& request, const rv::List& list) const { return reply(request, hosts_.page(list.from)); }

  template <class Answer>
  static bool handle(const Request& /*request*/, const Answer& /*answer*/) {
    return false;
  }

  void sweep() {
    next_sweep_ = now_ + std::chrono::seconds{1};
    hosts_.expire(now_);
    tunnels_.expire(now_);
    std::erase_if(guessers_, [this](const auto& entry) { return entry.second.allowance.is_rested(now_); });
  }

  RendezvousLimits limits_;
  Secret secret_{make_secret_key()};
  HostDirectory hosts_{limits_};
  TunnelTable tunnels_{limits_, hosts_};
  HostRateLimit requests_;
  std::map<Origin, Guesser> guessers_;
  RendezvousStats stats_;
  Time now_;
  Time next_sweep_;
};

RendezvousServer::RendezvousServer(std::shared_ptr<DatagramSocket> socket, const RendezvousLimits& limits) {
  if (!socket) throw std::invalid_argument{"a socket is null"};
  for (const int limit : {limits.hosts, limits.hosts_per_address, limits.tunnels, limits.tunnels_per_address,
                          limits.tunnel_bytes_per_second, limits.requests_per_second, limits.wrong_codes_per_minute}) {
    if (limit < 1) throw std::invalid_argument{"a rendezvous server's limits must be at least 1"};
  }
  core_ = std::make_unique<Core>(std::move(socket), limits);
}

RendezvousServer::RendezvousServer(RendezvousServer&& other) noexcept = default;
RendezvousServer& RendezvousServer::operator=(RendezvousServer&& other) noexcept = default;
RendezvousServer::~RendezvousServer() = default;

void RendezvousServer::update(Time now) { core_->update(now); }
Address RendezvousServer::address() const { return core_->socket->address(); }
RendezvousStats RendezvousServer::stats() const { return core_->stats(); }

void RendezvousServer::wait(Duration limit) {
  WaitSet set{.limit = limit};
  core_->socket->prepare_wait(set);
  platform::wait_for(set);
}

}  // namespace netcore
