#include "wire/bulk.hpp"

#include <algorithm>
#include <utility>

#include "netcore/detail/fields.hpp"

namespace netcore::detail {
namespace {

constexpr std::size_t piece_size = 1140;
constexpr std::byte first_piece{1};
constexpr std::byte last_piece{2};

bool has(std::byte flags, std::byte flag) { return (flags & flag) == flag; }

}  // namespace

void BulkCutter::start(Bytes message) {
  message_ = std::move(message);
  sent_ = 0;
}

Bytes BulkCutter::next_piece() {
  const ByteView data = ByteView{message_}.subspan(sent_, std::min(piece_size, message_.size() - sent_));
  Bytes piece(1 + data.size());
  std::ranges::copy(data, piece.begin() + 1);
  if (sent_ == 0) piece.front() |= first_piece;
  sent_ += data.size();
  if (sent_ == message_.size()) {
    piece.front() |= last_piece;
    start({});
  }
  return piece;
}

std::optional<Bytes> BulkJoiner::add(ByteView piece) {
  if (piece.empty()) fail_to_decode("the data ends too soon");
  if (has(piece.front(), first_piece)) message_.clear();
  if (message_.size() + piece.size() > max_bulk_size) fail_to_decode("a message is too large");
  message_.insert(message_.end(), piece.begin() + 1, piece.end());
  if (!has(piece.front(), last_piece)) return std::nullopt;
  return std::exchange(message_, {});
}

}  // namespace netcore::detail
