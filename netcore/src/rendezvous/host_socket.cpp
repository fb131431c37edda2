#include "rendezvous/host_socket.hpp"

#include <utility>

#include "transport/link_rules.hpp"

namespace netcore::detail {
namespace {

using namespace std::chrono_literals;

// Most NATs forget a silent path after 30 seconds.
constexpr Duration waiting_interval = 10s;
// If this machine's NAT changes its port, guests find the new one only after a registration.
constexpr Duration playing_interval = 1s;
constexpr Duration unanswered_interval = 500ms;
constexpr Duration trouble_after = 5s;
constexpr std::size_t most_tunnels = 8192;
constexpr int most_taken_in_a_row = 256;

}  // namespace

HostSocket::HostSocket(std::shared_ptr<DatagramSocket> inner, const std::string& rendezvous,
                       const PublicKey& server_key, std::function<Status()> status)
    : inner_{std::move(inner)}, rendezvous_{*inner_, rendezvous}, server_key_{server_key}, status_{std::move(status)} {}

void HostSocket::own(std::optional<CodeOwnership> ownership) {
  if (registered_ && !ownership) rendezvous_.ask(rv::Unregister{certificate_.code()});
  ownership_ = ownership;
  if (ownership_) certificate_ = ownership_->certify(server_key_);
  registered_ = false;
  unanswered_since_.reset();
  next_registration_ = Time::min();
}

std::optional<JoinCode> HostSocket::code() const {
  return registered_ ? std::optional{certificate_.code()} : std::nullopt;
}

void HostSocket::update(Time now) {
  now_ = now;
  inner_->update(now);
  if (!ownership_ || now < next_registration_) return;
  if (!unanswered_since_) unanswered_since_ = now;
  if (now - *unanswered_since_ >= trouble_after) {
    const std::string mismatch = rendezvous_.mismatch();
    note_trouble(mismatch.empty() ? "no answer from the rendezvous server " + to_string(rendezvous_.server())
                                  : mismatch);
  }
  send_registration();
  std::erase_if(guests_, [&](const auto& entry) { return now - entry.second.heard_at > 2 * tunnel_lifetime; });
  std::erase_if(tunnels_, [&](const auto& entry) { return !guests_.contains(entry.second); });
}

void HostSocket::send_registration() {
  Status status = status_();
  rendezvous_.ask(rv::Register{certificate_,
                               sign(ownership_->seed, proved_part(rendezvous_.cookie(), rendezvous_.nonce())),
                               rendezvous_.own_addresses(), std::move(status.listing), status.people});
  next_registration_ = now_ + (troubled_ ? 4 : 1) * unanswered_interval;
}

void HostSocket::note_trouble(std::string text) {
  if (!std::exchange(troubled_, true)) news_.post(Trouble{std::move(text) + "; no guest can join by code meanwhile"});
}

std::optional<DatagramSocket::Received> HostSocket::receive() {
  for (int taken = 0; taken < most_taken_in_a_row; ++taken) {
    const std::optional<Received> datagram = inner_->receive();
    if (!datagram) break;
    if (is_rendezvous_datagram(datagram->bytes)) {
      take(*datagram);
      continue;
    }
    if (datagram->path.remote != rendezvous_.server()) return datagram;
    const std::optional<TunnelId> tunnel = tunnel_of(datagram->bytes);
    const auto guest = tunnel ? guests_.find(*tunnel) : guests_.end();
    if (guest == guests_.end()) continue;
    guest->second.heard_at = now_;
    // The rendezvous server stands as the local end, so that answers go back through it.
    return Received{{guest->second.address, rendezvous_.server()}, datagram->bytes.subspan(tunnel_header_size)};
  }
  return std::nullopt;
}

void HostSocket::take(const Received& datagram) {
  if (!ownership_) return;
  const std::optional<rv::Body> answer = rendezvous_.read(datagram);
  if (!answer) {
    const std::optional<rv::Message> message = decode_rendezvous(datagram.bytes);
    const auto* probe = message ? std::get_if<rv::Probe>(&message->body) : nullptr;
    if (!probe || probe->is_answer || probe->host != probe_tag(certificate_)) return;
    inner_->send(datagram.path, encode({.nonce = message->nonce, .body = rv::Probe{probe->host, true}}));
  } else if (std::holds_alternative<rv::NewCookie>(*answer)) {
    send_registration();
  } else if (std::holds_alternative<rv::Registered>(*answer)) {
    if (!std::exchange(registered_, true)) news_.post(certificate_.code());
    troubled_ = false;
    unanswered_since_.reset();
    next_registration_ = now_ + (now_ < played_at_ + waiting_interval ? playing_interval : waiting_interval);
  } else if (const auto* guest = std::get_if<rv::Introduction>(&*answer)) {
    meet(*guest);
  } else if (const auto* later = std::get_if<rv::Superseded>(&*answer)) {
    const HostCertificate& theirs = later->certificate;
    if (theirs.signer == certificate_.signer && theirs.term > certificate_.term && theirs.is_genuine())
      news_.post(*later);
  } else if (std::holds_alternative<rv::Refused>(*answer)) {
    note_trouble("the rendezvous server takes no more hosts");
  }
}

void HostSocket::meet(const rv::Introduction& guest) {
  const Bytes probe = encode({.body = rv::Probe{probe_tag(certificate_)}});
  for (const Address& candidate : guest.candidates) {
    if (is_candidate(candidate, rendezvous_.server())) inner_->send({candidate}, probe);
  }
  next_registration_ = std::min(next_registration_, now_ + playing_interval);
  if (!guest.tunnel || guest.candidates.empty() || guests_.size() >= most_tunnels) return;
  if (!is_candidate(guest.candidates.front(), rendezvous_.server())) return;
  guests_[*guest.tunnel] = {guest.candidates.front(), now_};
  tunnels_[guest.candidates.front()] = *guest.tunnel;
  rendezvous_.ask(rv::Accept{*guest.tunnel});
}

void HostSocket::send(const Path& path, ByteView bytes) {
  played_at_ = now_;
  if (path.local != rendezvous_.server()) return inner_->send(path, bytes);
  const auto tunnel = tunnels_.find(path.remote);
  if (tunnel != tunnels_.end()) inner_->send({path.local}, put_in_tunnel(tunnel->second, bytes, buffer_));
}

void HostSocket::prepare_wait(WaitSet& set) const {
  inner_->prepare_wait(set);
  if (ownership_) set.limit = std::min(set.limit, std::max(next_registration_, now_) - now_);
}

}  // namespace netcore::detail
