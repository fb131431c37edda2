#include "transport/enet_screen.hpp"

#include <cstring>

#include "transport/link_rules.hpp"

namespace netcore {
namespace {

constexpr std::size_t short_header = offsetof(ENetProtocolHeader, sentTime);
constexpr std::uint32_t max_fragments = 32;
constexpr std::uint8_t live_channel = index_of(Channel::live);

template <class Layout>
std::optional<Layout> read(ByteView bytes) {
  if (bytes.size() < sizeof(Layout)) return std::nullopt;
  Layout layout{};
  std::memcpy(&layout, bytes.data(), sizeof layout);
  return layout;
}

unsigned first_word(ByteView datagram) { return ENET_NET_TO_HOST_16(read<enet_uint16>(datagram).value_or(UINT16_MAX)); }

unsigned kind_of(const ENetProtocolCommandHeader& header) {
  return header.command & unsigned{ENET_PROTOCOL_COMMAND_MASK};
}

/// Each check gives the size of the command at the start of `rest`, or none to refuse it.
class CommandCheck {
 public:
  using Size = std::optional<std::size_t>;

  CommandCheck(const ENetPeer& peer, WaitingRoom room) : peer_(peer), room_(room), waiting_(peer.totalWaitingData) {}

  Size any(const ENetProtocolCommandHeader& header, ByteView rest) {
    if (kind_of(header) == ENET_PROTOCOL_COMMAND_VERIFY_CONNECT) return verify(rest);
    if (peer_.state == ENET_PEER_STATE_CONNECTING) return std::nullopt;
    switch (kind_of(header)) {
      case ENET_PROTOCOL_COMMAND_ACKNOWLEDGE: return sizeof(ENetProtocolAcknowledge);
      case ENET_PROTOCOL_COMMAND_DISCONNECT: return sizeof(ENetProtocolDisconnect);
      case ENET_PROTOCOL_COMMAND_PING: return sizeof(ENetProtocolPing);
      case ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED: return live(rest);
      case ENET_PROTOCOL_COMMAND_SEND_RELIABLE: return reliable(rest);
      case ENET_PROTOCOL_COMMAND_SEND_FRAGMENT: return fragment(rest);
      // The others set this end's throttle or window, or hold memory for fragments that need never complete.
      default: return std::nullopt;
    }
  }

 private:
  // An answer to an earlier connect from the same slot would make ENet give up the present one.
  [[nodiscard]] Size verify(ByteView rest) const {
    const auto command = read<ENetProtocolVerifyConnect>(rest);
    if (!command || command->connectID != peer_.connectID) return std::nullopt;
    return sizeof *command;
  }

  static Size live(ByteView rest) {
    const auto command = read<ENetProtocolSendUnsequenced>(rest);
    if (!command || command->header.channelID != live_channel) return std::nullopt;
    const std::size_t length = ENET_NET_TO_HOST_16(command->dataLength);
    if (length > max_live_size + sealing_allowance) return std::nullopt;
    return sizeof *command + length;
  }

  Size reliable(ByteView rest) {
    const auto command = read<ENetProtocolSendReliable>(rest);
    if (!command) return std::nullopt;
    const std::size_t length = ENET_NET_TO_HOST_16(command->dataLength);
    const std::uint16_t sequence = ENET_NET_TO_HOST_16(command->header.reliableSequenceNumber);
    if (!find_room(command->header.channelID, sequence, length)) return std::nullopt;
    return sizeof *command + length;
  }

  Size fragment(ByteView rest) {
    const auto command = read<ENetProtocolSendFragment>(rest);
    if (!command || ENET_NET_TO_HOST_32(command->fragmentCount) > max_fragments) return std::nullopt;
    const std::size_t total = ENET_NET_TO_HOST_32(command->totalLength);
    if (total > max_reliable_size + sealing_allowance) return std::nullopt;
    const std::uint16_t sequence = ENET_NET_TO_HOST_16(command->startSequenceNumber);
    if (!find_room(command->header.channelID, sequence, total)) return std::nullopt;
    return sizeof *command + ENET_NET_TO_HOST_16(command->dataLength);
  }

  // There is always room for the message that is next in order, and for a repeat, which must be acknowledged again.
  bool find_room(std::uint8_t channel, std::uint16_t sequence, std::size_t bytes) {
    if (channel == live_channel || channel >= peer_.channelCount) return false;
    const std::span<const ENetChannel> channels{peer_.channels, peer_.channelCount};
    const auto ahead = static_cast<std::int16_t>(sequence - channels[channel].incomingReliableSequenceNumber);
    if (ahead <= 1) return true;
    waiting_ += bytes;
    return ahead <= room_.commands && waiting_ <= room_.bytes;
  }

  const ENetPeer& peer_;
  WaitingRoom room_;
  std::size_t waiting_;
};

}  // namespace

std::optional<std::size_t> addressed_peer(ByteView datagram) {
  const std::size_t peer = first_word(datagram) & unsigned{ENET_PROTOCOL_MAXIMUM_PEER_ID};
  return peer == ENET_PROTOCOL_MAXIMUM_PEER_ID ? std::nullopt : std::optional{peer};
}

std::optional<std::uint32_t> connect_number(ByteView datagram) {
  if (datagram.size() != sizeof(ENetProtocolHeader) + sizeof(ENetProtocolConnect)) return std::nullopt;
  const unsigned flags = first_word(datagram) & unsigned{ENET_PROTOCOL_HEADER_FLAG_MASK};
  const auto connect = read<ENetProtocolConnect>(datagram.subspan(sizeof(ENetProtocolHeader)));
  if (!connect || flags != ENET_PROTOCOL_HEADER_FLAG_SENT_TIME) return std::nullopt;
  if (kind_of(connect->header) != ENET_PROTOCOL_COMMAND_CONNECT) return std::nullopt;
  if (ENET_NET_TO_HOST_32(connect->channelCount) != channel_count) return std::nullopt;
  return std::uint32_t{connect->connectID};
}

Screening screen(ByteView datagram, const ENetPeer& peer, WaitingRoom room) {
  const unsigned flags = first_word(datagram);
  if ((flags & ENET_PROTOCOL_HEADER_FLAG_COMPRESSED) != 0) return {};
  std::size_t offset = (flags & ENET_PROTOCOL_HEADER_FLAG_SENT_TIME) != 0 ? sizeof(ENetProtocolHeader) : short_header;

  Screening screening;
  CommandCheck check{peer, room};
  while (offset < datagram.size()) {
    const ByteView rest = datagram.subspan(offset);
    const auto header = read<ENetProtocolCommandHeader>(rest);
    const CommandCheck::Size size = header ? check.any(*header, rest) : std::nullopt;
    if (!size || *size > rest.size()) break;
    constexpr unsigned plain_live =
        unsigned{ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED} | unsigned{ENET_PROTOCOL_COMMAND_FLAG_UNSEQUENCED};
    if (header->command != plain_live) screening.only_live = false;
    screening.length = offset += *size;
  }
  return screening;
}

}  // namespace netcore
