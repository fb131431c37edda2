#include "rendezvous/guest_socket.hpp"

#include <algorithm>
#include <utility>

#include "transport/link_rules.hpp"

namespace netcore::detail {
namespace {

using namespace std::chrono_literals;

// Each look-up also makes the host punch again.
constexpr Duration lookup_interval = 250ms;
constexpr Duration probe_interval = 50ms;
// Long enough for a second punch from the host, across an ocean.
constexpr Duration punching_time = 700ms;

}  // namespace

GuestSocket::GuestSocket(std::shared_ptr<DatagramSocket> inner, const std::string& rendezvous)
    : inner_{std::move(inner)}, rendezvous_{*inner_, rendezvous} {}

void GuestSocket::look_for(std::optional<JoinCode> code, std::string game) {
  if (!code || code != code_) host_.reset();
  code_ = code;
  game_ = std::move(game);
  stop_searching();
}

void GuestSocket::stop_searching() {
  search_.reset();
  refusal_.reset();
}

std::optional<Address> GuestSocket::search(Time now) {
  if (!code_ && game_.empty()) return std::nullopt;
  if (!search_) search_ = Search{};
  search_->now = now;
  if (now >= search_->asked_at + lookup_interval) ask();
  // Also with no word from the rendezvous server, which may be gone while the host is where it was.
  if (host_ && !search_->direct && now >= search_->probed_at + probe_interval) probe();
  if (search_->direct) return search_->direct;
  const bool tunnels = tunnel_ && search_->tunnel_from && now >= *search_->tunnel_from;
  return tunnels ? std::optional{tunnel_address()} : std::nullopt;
}

std::string GuestSocket::what_is_silent() const {
  if (std::string mismatch = rendezvous_.mismatch(); !mismatch.empty()) return mismatch;
  if (!host_) return "no answer from the rendezvous server " + to_string(rendezvous_.server());
  return "no answer from the host of " + to_string(host_->code()) +
         (tunnel_ ? "" : ", and the rendezvous server has no tunnel free");
}

void GuestSocket::ask() {
  search_->asked_at = search_->now;
  // A private address of IPv4 is of no use to the host: on the same LAN, this end's probes get through.
  std::vector<Address> own = rendezvous_.own_addresses();
  std::erase_if(own, [](const Address& address) { return !address.ipv6; });
  rendezvous_.ask(rv::Lookup{code_, code_ ? std::string{} : game_, std::move(own)});
}

void GuestSocket::probe() {
  search_->probed_at = search_->now;
  const Bytes probe = encode({.nonce = rendezvous_.nonce(), .body = rv::Probe{probe_tag(*host_)}});
  for (const Address& candidate : candidates_) inner_->send({candidate}, probe);
}

std::optional<DatagramSocket::Received> GuestSocket::receive() {
  while (const std::optional<Received> datagram = inner_->receive()) {
    if (is_rendezvous_datagram(datagram->bytes)) {
      if (search_) take(*datagram);
    } else if (datagram->path.remote != tunnel_address()) {
      return datagram;
    } else if (tunnel_ && tunnel_of(datagram->bytes) == tunnel_) {
      return Received{datagram->path, datagram->bytes.subspan(tunnel_header_size)};
    }
  }
  return std::nullopt;
}

void GuestSocket::take(const Received& datagram) {
  if (const std::optional<rv::Body> answer = rendezvous_.read(datagram)) {
    if (std::holds_alternative<rv::NewCookie>(*answer)) ask();
    if (const auto* found = std::get_if<rv::Found>(&*answer)) take(*found);
    if (const auto* refused = std::get_if<rv::Refused>(&*answer)) take(*refused);
    return;
  }
  const std::optional<rv::Message> message = decode_rendezvous(datagram.bytes);
  const auto* probe = message ? std::get_if<rv::Probe>(&message->body) : nullptr;
  const Address& from = datagram.path.remote;
  if (!probe || !host_ || probe->host != probe_tag(*host_) || !is_candidate(from, tunnel_address())) return;
  if (probe->is_answer) {
    if (message->nonce == rendezvous_.nonce() && !search_->direct) search_->direct = from;
  } else if (candidates_.size() < 2 * max_candidates && std::ranges::count(candidates_, from) == 0) {
    candidates_.push_back(from);  // The host's NAT has given it another port for this guest.
  }
}

void GuestSocket::take(const rv::Found& found) {
  const bool is_new_host = found.certificate != host_;
  if (is_new_host) {
    if ((code_ && found.certificate.code() != code_) || !found.certificate.is_genuine()) {
      refusal_ = {Reason::untrusted, "forged proof: the rendezvous server named a host who does not hold the code"};
      return;
    }
    if (host_ && found.certificate.term < host_->term) return;
    host_ = found.certificate;
    code_ = host_->code();
  }
  refusal_.reset();
  tunnel_ = found.tunnel;
  if (is_new_host || !search_->tunnel_from || found.candidates.empty() ||
      std::ranges::count(candidates_, found.candidates.back()) == 0) {
    candidates_ = found.candidates;
    std::erase_if(candidates_, [this](const Address& address) { return !is_candidate(address, tunnel_address()); });
    search_->direct.reset();
    search_->tunnel_from = search_->now + punching_time;
    probe();
  }
}

void GuestSocket::take(rv::Refused refused) {
  using Why = rv::Refused::Why;
  if (refused.why == Why::unknown_code && code_) {
    refusal_ = {Reason::no_such_room, "no game has the code " + to_string(*code_) + ": it is wrong, or has expired"};
  } else if (refused.why == Why::no_free_game) {
    refusal_ = {Reason::no_such_room, "no listed game has a free seat"};
  } else {
    refusal_ = {Reason::over_limit, "too many wrong codes came from this address: try again in a minute"};
  }
}

void GuestSocket::send(const Path& path, ByteView bytes) {
  if (path.remote != tunnel_address()) return inner_->send(path, bytes);
  if (tunnel_) inner_->send(path, put_in_tunnel(*tunnel_, bytes, buffer_));
}

void GuestSocket::prepare_wait(WaitSet& set) const {
  inner_->prepare_wait(set);
  if (search_) set.limit = std::min(set.limit, probe_interval);
}

}  // namespace netcore::detail
