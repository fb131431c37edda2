#include "rendezvous/tunnel_table.hpp"

namespace netcore::detail {

std::optional<TunnelId> TunnelTable::ask(const Path& guest, JoinCode code, Time now) {
  if (const auto known = by_ends_.find({guest.remote, code}); known != by_ends_.end()) {
    tunnels_.at(known->second).used_at = now;
    return known->second;
  }
  if (std::ssize(tunnels_) >= limits_->tunnels) return std::nullopt;
  int& held = per_origin_[origin_of(guest.remote)];
  if (held >= limits_->tunnels_per_address && !guest.remote.is_loopback()) return std::nullopt;

  TunnelId id = random_tunnel_id();
  while (!tunnels_.try_emplace(id, Tunnel{.guest = guest, .code = code, .used_at = now}).second)
    id = random_tunnel_id();
  ++held;
  return by_ends_[{guest.remote, code}] = id;
}

void TunnelTable::accept(TunnelId id, const Address& host, Nonce nonce) {
  const auto tunnel = tunnels_.find(id);
  const HostDirectory::Host* owner = tunnel == tunnels_.end() ? nullptr : hosts_->find(tunnel->second.code);
  if (owner && owner->path.remote == host && owner->nonce == nonce) tunnel->second.accepted_by = nonce;
}

const Path* TunnelTable::route(TunnelId id, const Address& from, std::size_t size, Time now) {
  const auto found = tunnels_.find(id);
  if (found == tunnels_.end()) return nullptr;
  Tunnel& tunnel = found->second;
  const HostDirectory::Host* host = hosts_->find(tunnel.code);
  const bool is_up = from == tunnel.guest.remote;
  if (!host || tunnel.accepted_by != host->nonce || (!is_up && from != host->path.remote)) return nullptr;

  constexpr Duration second = std::chrono::seconds{1};
  const Duration cost = second * static_cast<std::int64_t>(size) / limits_->tunnel_bytes_per_second;
  if (!(is_up ? tunnel.up : tunnel.down).allow(now, cost, std::max(second, cost))) return nullptr;
  if (is_up) tunnel.used_at = now;
  return is_up ? &host->path : &tunnel.guest;
}

void TunnelTable::expire(Time now) {
  std::erase_if(tunnels_, [&](const auto& entry) {
    const Tunnel& tunnel = entry.second;
    if (now - tunnel.used_at <= tunnel_lifetime) return false;
    by_ends_.erase({tunnel.guest.remote, tunnel.code});
    if (const Origin origin = origin_of(tunnel.guest.remote); --per_origin_[origin] == 0) per_origin_.erase(origin);
    return true;
  });
}

}  // namespace netcore::detail
