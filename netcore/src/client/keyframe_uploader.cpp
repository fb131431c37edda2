#include "client/keyframe_uploader.hpp"

#include "security/crypto.hpp"
#include "world/keyframe.hpp"

namespace netcore::detail {

void KeyframeUploader::receive(const msg::KeyframeRequest& request) {
  wanted_ = request.tick;
  keyframe_.clear();
}

std::optional<msg::KeyframeOffer> KeyframeUploader::offer(const Simulation& world) {
  if (wanted_ != world.tick()) return std::nullopt;
  keyframe_ = save_world(world);
  return msg::KeyframeOffer{world.tick(), secure_hash(keyframe_), static_cast<std::uint32_t>(keyframe_.size())};
}

std::optional<msg::KeyframePiece> KeyframeUploader::answer(const msg::KeyframeFetch& fetch) const {
  constexpr std::size_t largest_piece = max_reliable_size - 32;
  if (wanted_ != fetch.tick || fetch.size > largest_piece ||
      std::uint64_t{fetch.offset} + fetch.size > keyframe_.size()) {
    return std::nullopt;
  }
  const ByteView piece = ByteView{keyframe_}.subspan(fetch.offset, fetch.size);
  return msg::KeyframePiece{fetch.tick, fetch.offset, {piece.begin(), piece.end()}};
}

}  // namespace netcore::detail
