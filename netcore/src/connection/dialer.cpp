#include "connection/dialer.hpp"

#include <algorithm>
#include <utility>

namespace netcore::detail {
namespace {

constexpr Duration dial_interval = std::chrono::milliseconds{500};
// A program that loads a level hears no answer meanwhile, which is not the server's fault.
constexpr Duration longest_counted_pause = std::chrono::seconds{1};
constexpr std::size_t most_attempts = 7;

}  // namespace

void Dialer::update(Time now, bool needs_link) {
  waited_ += std::min(now - std::exchange(updated_at_, now).value_or(now), longest_counted_pause);
  if (!needs_link) return;
  if (book_->search(now)) {
    next_dial_ = now;
    next_address_ = 0;
  }
  const std::vector<Address> addresses = now < next_dial_ ? std::vector<Address>{} : book_->to_dial(now);
  if (addresses.empty()) return;

  if (attempts_.size() == most_attempts) {
    transport_->drop(attempts_.front().link);
    attempts_.pop_front();
  }
  const Address address = addresses[next_address_++ % addresses.size()];
  attempts_.push_back({transport_->connect(address), address});
  next_dial_ = now + (addresses.size() == 1 ? dial_interval : dial_interval / 2);
}

void Dialer::pause(Time now) { next_dial_ = now + dial_interval; }

bool Dialer::owns(LinkId link) const { return std::ranges::count(attempts_, link, &Attempt::link) > 0; }

std::optional<Address> Dialer::take(LinkId link) {
  const auto attempt = std::ranges::find(attempts_, link, &Attempt::link);
  if (attempt == attempts_.end()) return std::nullopt;
  const Address address = attempt->address;
  attempts_.erase(attempt);
  drop_attempts();
  return address;
}

void Dialer::stop() {
  if (is_dialing() && book_->guest()) book_->guest()->stop_searching();
  drop_attempts();
  updated_at_.reset();
  waited_ = {};
  next_dial_ = Time::min();
}

void Dialer::drop_attempts() {
  for (; !attempts_.empty(); attempts_.pop_front()) transport_->drop(attempts_.front().link);
  next_address_ = 0;
}

}  // namespace netcore::detail
