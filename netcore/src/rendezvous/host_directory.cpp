#include "rendezvous/host_directory.hpp"

#include <utility>
#include <vector>

namespace netcore::detail {

const HostDirectory::Host* HostDirectory::find(JoinCode code) const {
  const auto found = hosts_.find(code);
  return found == hosts_.end() ? nullptr : &found->second;
}

std::optional<JoinCode> HostDirectory::open_game(const std::string& game) const {
  const auto best = vacancies_.lower_bound({game, INT64_MIN, JoinCode{}});
  if (best == vacancies_.end() || std::get<std::string>(*best) != game) return std::nullopt;
  return std::get<JoinCode>(*best);
}

rv::Games HostDirectory::page(JoinCode from) const {
  constexpr std::size_t numbers_size = 32;
  rv::Games page;
  std::size_t size = numbers_size;
  for (auto code = listed_.lower_bound(from); code != listed_.end() && !page.next; ++code) {
    const ServerCard& card = *hosts_.at(*code).registration.listing;
    size += numbers_size + card.name.size() + card.game.size();
    if (size > max_datagram_size) {
      page.next = *code;
    } else {
      page.games.push_back({*code, card});
    }
  }
  return page;
}

bool HostDirectory::put(JoinCode code, Host host) {
  erase(code);
  const Address& from = host.path.remote;
  const auto known = per_origin_.find(origin_of(from));
  const bool crowded = !from.is_loopback() && known != per_origin_.end() && known->second >= limits_->hosts_per_address;
  if (crowded || std::ssize(hosts_) >= limits_->hosts) return false;

  ++per_origin_[origin_of(from)];
  if (host.registration.listing) listed_.insert(code);
  if (auto vacancy = vacancy_of(code, host)) vacancies_.insert(std::move(*vacancy));
  hosts_.emplace(code, std::move(host));
  return true;
}

void HostDirectory::erase(JoinCode code) {
  const Host* host = find(code);
  if (!host) return;
  if (const Origin origin = origin_of(host->path.remote); --per_origin_[origin] == 0) per_origin_.erase(origin);
  listed_.erase(code);
  if (const auto vacancy = vacancy_of(code, *host)) vacancies_.erase(*vacancy);
  hosts_.erase(code);
}

void HostDirectory::expire(Time now) {
  std::vector<JoinCode> silent;
  for (const auto& [code, host] : hosts_) {
    if (now - host.heard_at > registration_lifetime) silent.push_back(code);
  }
  for (const JoinCode code : silent) erase(code);
}

std::optional<HostDirectory::Vacancy> HostDirectory::vacancy_of(JoinCode code, const Host& host) {
  const std::optional<ServerCard>& card = host.registration.listing;
  if (!card || card->locked || card->players >= card->max_players) return std::nullopt;
  return Vacancy{card->game, std::int64_t{card->bots} - card->players, code};
}

}  // namespace netcore::detail
