#include "connection/address_book.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace netcore::detail {
namespace {

// Long enough for a handshake with a server that is far away.
constexpr Duration passing_time = std::chrono::seconds{1};
constexpr std::size_t most_others = 4;

}  // namespace

std::vector<PublicKey> AddressBook::vouched_keys() const {
  std::vector<PublicKey> keys;
  if (guest_ && guest_->host()) keys.push_back(guest_->host()->server_key);
  for (const Other& other : others_) {
    if (other.key) keys.push_back(*other.key);
  }
  if (has_others() && home_key_) keys.push_back(*home_key_);
  return keys;
}

bool AddressBook::search(Time now) {
  const std::optional<Address> found = guest_ ? guest_->search(now) : std::nullopt;
  return std::exchange(found_, found) != found && found;
}

std::vector<Address> AddressBook::to_dial(Time now) const {
  std::vector<Address> addresses;
  const auto offer = [&](const Address& address) {
    const auto passed = passed_over_.find(address);
    const bool rests = passed != passed_over_.end() && now < passed->second;
    if (!rests && std::ranges::count(addresses, address) == 0) addresses.push_back(address);
  };
  if (found_) offer(*found_);
  std::ranges::for_each(home_, offer);
  for (const Other& other : others_) std::ranges::for_each(other.addresses, offer);
  return addresses;
}

void AddressBook::note_answer(const Address& address, const std::optional<PublicKey>& key) {
  if (const auto known = std::ranges::find(home_, address); known != home_.end()) std::iter_swap(home_.begin(), known);
  if (!has_others()) home_key_ = key;
  current_ = address;
  current_key_ = key;
  settled_ = false;
  standby_.reset();
  found_.reset();
  if (guest_) guest_->stop_searching();
}

void AddressBook::pass_over(Time now) {
  std::erase_if(passed_over_, [now](const auto& entry) { return entry.second <= now; });
  passed_over_[current()] = now + passing_time;
  settled_ = false;
}

AddressBook::Other AddressBook::look_up(const ServerPlace& place) const {
  Other other{.key = place.key};
  if (place.code) other.code = JoinCode{*place.code};
  try {
    if (!place.address.empty()) other.addresses = resolve_all(place.address);
  } catch (const std::exception&) {
    // The room may still be found by its code, or at the old address.
  }
  // To the server that names it, loopback is its own machine.
  for (Address& address : other.addresses) {
    if (address.is_loopback() || address.is_any()) address = {current().host, address.port, current().ipv6};
    if (is_tunnelled() && address.host == current().host && address.ipv6 == current().ipv6) address.port = 0;
  }
  std::erase_if(other.addresses, [](const Address& address) { return address.port == 0; });
  return other;
}

std::optional<Address> AddressBook::add(const ServerPlace& place) {
  if (others_.size() == most_others) others_.pop_back();
  const Other& other = *others_.insert(others_.begin(), look_up(place));
  if (guest_ && other.code) guest_->look_for(other.code);
  return other.addresses.empty() ? std::nullopt : std::optional{other.addresses.front()};
}

void AddressBook::set_standby(const std::optional<ServerPlace>& place) {
  if (settled_) others_.clear();
  standby_.reset();
  if (!place) return;
  add(*place);
  standby_ = others_.front();
}

void AddressBook::settle() {
  if (std::exchange(settled_, true)) return;
  const auto reached = std::ranges::find_if(others_, [this](const Other& other) {
    return current_key_ ? other.key == current_key_ : std::ranges::count(other.addresses, current()) > 0;
  });
  if (reached != others_.end() && guest_ && !reached->code) guest_->look_for(std::nullopt);
  if (std::ranges::count(home_, current()) == 0) home_ = {current()};
  home_key_ = current_key_;
  others_.clear();
  if (standby_) others_.push_back(*standby_);
}

}  // namespace netcore::detail
