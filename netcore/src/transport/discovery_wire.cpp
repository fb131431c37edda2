#include "transport/discovery_wire.hpp"

#include <algorithm>
#include <array>
#include <string_view>

#include "netcore/text.hpp"
#include "transport/raw_bytes.hpp"

namespace netcore {
namespace {

enum class Marker : std::uint8_t { query = '?', answer = '!' };

// No datagram of ENet's starts like this.
constexpr std::array<std::uint8_t, 4> discovery_prefix{0xff, 0xff, 'n', 'c'};
constexpr std::uint8_t discovery_version = 2;
constexpr std::size_t header_size = discovery_prefix.size() + 2 + sizeof(std::uint64_t);
constexpr std::size_t query_size = 320;
static_assert(header_size + 21 + 2 * (1 + max_card_text) + 1 + sizeof(PublicKey) <= query_size,
              "the largest answer must fit a query");

std::string with_question_marks(std::string text) {
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t length = printable_character_size(std::string_view{text}.substr(at));
    if (length == 0) text[at] = '?';
    at += std::max<std::size_t>(length, 1);
  }
  return text;
}

template <class Number>
void put(Bytes& out, Number number) {
  for (std::size_t place = 0; place < sizeof number; ++place) {
    out.push_back(static_cast<std::byte>(std::uint64_t{number} >> (8 * place)));
  }
}

void put_text(Bytes& out, std::string_view text) {
  text = shortened(text, max_card_text);
  put(out, static_cast<std::uint8_t>(text.size()));
  for (const char byte : text) put(out, static_cast<std::uint8_t>(byte));
}

Bytes start(Marker kind, std::uint64_t token) {
  Bytes out;
  for (const std::uint8_t byte : discovery_prefix) put(out, byte);
  put(out, static_cast<std::uint8_t>(kind));
  put(out, discovery_version);
  put(out, token);
  return out;
}

/// Past the end it gives zeros, and is no longer `good`.
class Reader {
 public:
  Reader(ByteView datagram, Marker kind) : rest_(datagram) {
    for (const std::uint8_t byte : discovery_prefix) expect(byte);
    expect(static_cast<std::uint8_t>(kind));
    expect(discovery_version);
  }

  template <class Number>
  Number number() {
    std::uint64_t value = 0;
    const ByteView bytes = take(sizeof(Number));
    for (std::size_t place = 0; place < bytes.size(); ++place) {
      value |= std::to_integer<std::uint64_t>(bytes[place]) << (8 * place);
    }
    return static_cast<Number>(value);
  }

  std::string text() {
    const ByteView bytes = take(number<std::uint8_t>());
    if (bytes.size() > max_card_text) good_ = false;
    return with_question_marks({raw(bytes), raw(bytes) + bytes.size()});
  }

  [[nodiscard]] bool good() const { return good_; }

 private:
  void expect(std::uint8_t byte) {
    if (number<std::uint8_t>() != byte) good_ = false;
  }

  ByteView take(std::size_t size) {
    if (size > rest_.size()) good_ = false;
    if (!good_) return {};
    const ByteView taken = rest_.first(size);
    rest_ = rest_.subspan(size);
    return taken;
  }

  ByteView rest_;
  bool good_ = true;
};

}  // namespace

std::string card_text(std::string_view text) {
  return with_question_marks(std::string{shortened(text, max_card_text)});
}

bool is_discovery_datagram(ByteView datagram) {
  const ByteView prefix = view_of(discovery_prefix);
  return datagram.size() >= prefix.size() && std::ranges::equal(prefix, datagram.first(prefix.size()));
}

Bytes make_discovery_query(std::uint64_t token) {
  Bytes query = start(Marker::query, token);
  query.resize(query_size);
  return query;
}

Bytes answer_discovery(ByteView query, const ServerCard& card) {
  Reader reader{query, Marker::query};
  const auto token = reader.number<std::uint64_t>();
  if (!reader.good() || query.size() < query_size) return {};

  Bytes answer = start(Marker::answer, token);
  put(answer, card.instance);
  put(answer, card.players);
  put(answer, card.max_players);
  put(answer, card.bots);
  put(answer, card.locked);
  put_text(answer, card.name);
  put_text(answer, card.game);
  put(answer, card.key.has_value());
  if (card.key) {
    for (const std::uint8_t byte : *card.key) put(answer, byte);
  }
  return answer;
}

std::optional<DiscoveryAnswer> read_discovery_answer(ByteView datagram) {
  Reader reader{datagram, Marker::answer};
  DiscoveryAnswer answer;
  answer.token = reader.number<std::uint64_t>();
  answer.card.instance = reader.number<std::uint64_t>();
  answer.card.players = reader.number<std::uint32_t>();
  answer.card.max_players = reader.number<std::uint32_t>();
  answer.card.bots = reader.number<std::uint32_t>();
  answer.card.locked = reader.number<bool>();
  answer.card.name = reader.text();
  answer.card.game = reader.text();
  if (reader.number<bool>()) {
    for (std::uint8_t& byte : answer.card.key.emplace()) byte = reader.number<std::uint8_t>();
  }
  return reader.good() ? std::optional{answer} : std::nullopt;
}

}  // namespace netcore
