// Both datagrams of LAN discovery, as a stranger might write them.
#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "transport/discovery_wire.hpp"

namespace {

using namespace netcore;

void require(bool promise) {
  if (!promise) std::abort();
}

void check_query(ByteView query, const ServerCard& card) {
  const Bytes answer = answer_discovery(query, card);
  require(answer.size() <= query.size());
  require(answer.empty() || read_discovery_answer(answer).has_value());
}

// A name that was read is clean, so a second trip must leave it as it is.
void check_answer(ByteView datagram) {
  const std::optional<DiscoveryAnswer> answer = read_discovery_answer(datagram);
  if (!answer) return;
  const std::string& name = answer->card.name;
  require(std::none_of(name.begin(), name.end(), [](char byte) { return static_cast<unsigned char>(byte) < ' '; }));
  require(read_discovery_answer(answer_discovery(make_discovery_query(0), answer->card)).value().card.name == name);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const ByteView input = std::as_bytes(std::span{data, size});
  const std::string text(data, data + size);
  const ServerCard card{.name = text, .game = text};
  check_query(input, card);
  check_query(make_discovery_query(size), card);
  check_answer(input);
  check_answer(answer_discovery(make_discovery_query(0), card));
  return 0;
}
