#include "server/keyframe_collector.hpp"

#include <algorithm>
#include <utility>

#include "security/crypto.hpp"

namespace netcore::detail {
namespace {

constexpr std::int64_t voting_seconds = 2;
constexpr std::int64_t piece_seconds = 5;
// An upload must stay well within a client's allowance of packets.
constexpr int pieces_per_second = 10;

}  // namespace

KeyframeCollector::KeyframeCollector(Tick now, int tick_rate, Bounds bounds, std::optional<int> seats)
    : tick_rate_{tick_rate}, bounds_{bounds}, seats_{seats}, keyframe_{now + tick_rate} {}

void KeyframeCollector::receive(const Witness& from, const msg::KeyframeOffer& offer) {
  if (state_ == State::voting && offer.tick == keyframe_.tick && from.seats > 0)
    votes_[from.link] = {offer, from.seats};
}

void KeyframeCollector::receive(const Witness& from, const msg::KeyframePiece& piece) {
  Bytes& bytes = keyframe_.bytes;
  if (state_ != State::fetching || from.link != donors_.back() || piece.tick != keyframe_.tick) return;
  if (piece.offset != bytes.size() || piece.bytes.size() != next_piece_size()) return try_next_donor();

  bytes.insert(bytes.end(), piece.bytes.begin(), piece.bytes.end());
  state_ = bytes.size() < chosen_.size ? State::ready_to_fetch : State::complete;
  if (state_ == State::complete && secure_hash(bytes) != chosen_.digest) try_next_donor();
}

std::optional<KeyframeCollector::Outgoing> KeyframeCollector::advance_to(Tick now) {
  if (state_ == State::voting && now >= keyframe_.tick + voting_seconds * tick_rate_) count_votes();
  if (state_ == State::fetching && now >= asked_at_ + piece_seconds * tick_rate_) try_next_donor();
  if (state_ != State::ready_to_fetch || now < asked_at_ + tick_rate_ / pieces_per_second) return std::nullopt;

  state_ = State::fetching;
  asked_at_ = now;
  const auto offset = static_cast<std::uint32_t>(keyframe_.bytes.size());
  return Outgoing{donors_.back(), msg::KeyframeFetch{keyframe_.tick, offset, next_piece_size()}};
}

void KeyframeCollector::count_votes() {
  const auto world_of = [](const msg::KeyframeOffer& offer) { return std::pair{offer.digest, offer.size}; };
  std::map<decltype(world_of(chosen_)), int> supporters;
  int answered = 0;
  for (const auto& [link, vote] : votes_) {
    supporters[world_of(vote.offer)] += vote.seats;
    answered += vote.seats;
  }
  for (const auto& [link, vote] : votes_) {
    const bool fits = vote.offer.size > 0 && vote.offer.size <= bounds_.keyframe_size;
    if (!fits || supporters[world_of(vote.offer)] * 2 <= std::max(answered, seats_.value_or(0))) continue;
    chosen_ = vote.offer;
    donors_.push_back(link);
  }
  state_ = donors_.empty() ? State::failed : State::ready_to_fetch;
}

void KeyframeCollector::try_next_donor() {
  donors_.pop_back();
  keyframe_.bytes.clear();
  state_ = donors_.empty() ? State::failed : State::ready_to_fetch;
}

std::uint32_t KeyframeCollector::next_piece_size() const {
  return static_cast<std::uint32_t>(std::min(bounds_.piece_size, chosen_.size - keyframe_.bytes.size()));
}

std::optional<Keyframe> KeyframeCollector::take_keyframe() {
  return state_ == State::complete ? std::optional{std::move(keyframe_)} : std::nullopt;
}

}  // namespace netcore::detail
