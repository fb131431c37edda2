// A join code as it might be typed, and a datagram as a stranger might send it to each of the three parties.
#include <cstdint>
#include <cstdlib>

#include "netcore/memory_network.hpp"
#include "netcore/rendezvous.hpp"
#include "rendezvous/guest_socket.hpp"
#include "rendezvous/host_socket.hpp"

namespace {

using namespace netcore;
using namespace netcore::detail;

constexpr Address server_address{0x09090909, default_rendezvous_port};
constexpr Time start{std::chrono::hours{1}};

void require(bool promise) {
  if (!promise) std::abort();
}

std::vector<Bytes> drain(DatagramSocket& socket) {
  socket.update(start);
  std::vector<Bytes> datagrams;
  while (const auto datagram = socket.receive()) datagrams.emplace_back(datagram->bytes.begin(), datagram->bytes.end());
  return datagrams;
}

void check_code(const std::string& typed) {
  try {
    const std::string code = parse_join_code(typed);
    require(parse_join_code(code) == code);
  } catch (const std::invalid_argument&) {
  }
}

// First from an address that is not proved, and then with the cookie that it was given.
void check_server(ByteView datagram) {
  MemoryNetwork network;
  RendezvousServer server{network.socket(server_address)};
  const std::shared_ptr<DatagramSocket> stranger = network.socket();
  stranger->send({server_address}, datagram);
  server.update(start);
  std::optional<rv::Message> message = decode_rendezvous(datagram);
  for (const Bytes& answer : drain(*stranger)) {
    require(answer.size() <= datagram.size());
    if (!message) continue;
    message->cookie = std::get<rv::NewCookie>(decode_rendezvous(answer).value().body).cookie;
    stranger->send({server_address}, encode(*message));
    server.update(start);
  }
}

// From a rendezvous server, which knows the nonce.
void check_answer(DatagramSocket& party, DatagramSocket& server, ByteView datagram) {
  party.flush();
  const Nonce nonce = decode_rendezvous(drain(server).at(0)).value().nonce;
  server.send({party.address()}, datagram);
  if (std::optional<rv::Message> message = decode_rendezvous(datagram)) {
    message->nonce = nonce;
    server.send({party.address()}, encode(*message));
  }
  drain(party);
  drain(server);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const ByteView input = std::as_bytes(std::span{data, size});
  check_code({data, data + size});

  Bytes with_header{version_notice().begin(), version_notice().end()};
  with_header.insert(with_header.end(), input.begin(), input.end());
  check_server(input);
  check_server(with_header);

  MemoryNetwork network;
  const std::shared_ptr<DatagramSocket> server = network.socket(server_address);
  HostSocket host{network.socket(), to_string(server_address), {}, [] { return HostSocket::Status{}; }};
  host.own(CodeOwnership{});
  host.update(start);
  check_answer(host, *server, with_header);

  GuestSocket guest{network.socket(), to_string(server_address)};
  guest.look_for(JoinCode{1});
  guest.update(start);
  guest.search(start);
  check_answer(guest, *server, with_header);
  require(!guest.host());
  return 0;
}
