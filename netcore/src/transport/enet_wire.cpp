#include "transport/enet_wire.hpp"

#include <algorithm>
#include <cstring>

#include "transport/link_rules.hpp"

namespace netcore {
namespace {

constexpr std::uint32_t max_fragments = 32;
constexpr std::uint8_t live_channel = index_of(Channel::live);

/// All zeros if `bytes` is too short.
template <class Layout>
Layout read(ByteView bytes) {
  Layout layout{};
  if (bytes.size() >= sizeof layout) std::memcpy(&layout, bytes.data(), sizeof layout);
  return layout;
}

unsigned first_word(ByteView datagram) { return ENET_NET_TO_HOST_16(read<enet_uint16>(datagram)); }

ByteView commands_of(ByteView datagram) {
  const bool has_time = (first_word(datagram) & ENET_PROTOCOL_HEADER_FLAG_SENT_TIME) != 0;
  const std::size_t header = has_time ? sizeof(ENetProtocolHeader) : offsetof(ENetProtocolHeader, sentTime);
  return datagram.subspan(std::min(header, datagram.size()));
}

struct EnetCommand {
  ENetProtocolCommandHeader header{};
  ByteView bytes;                   ///< All of it.
  std::optional<ByteView> message;  ///< Or a fragment of one.

  [[nodiscard]] unsigned kind() const { return header.command & unsigned{ENET_PROTOCOL_COMMAND_MASK}; }
};

template <class Layout>
std::optional<EnetCommand> read_plain(ByteView rest) {
  if (rest.size() < sizeof(Layout)) return std::nullopt;
  return EnetCommand{read<Layout>(rest).header, rest.first(sizeof(Layout))};
}

template <class Layout>
std::optional<EnetCommand> read_with_message(ByteView rest) {
  const auto layout = read<Layout>(rest);
  const std::size_t size = sizeof layout + ENET_NET_TO_HOST_16(layout.dataLength);
  if (rest.size() < size) return std::nullopt;
  return EnetCommand{layout.header, rest.first(size), rest.first(size).subspan(sizeof layout)};
}

/// None if it is cut short, or of a kind that netcore never sends. Those set the receiver's throttle or window, or hold
/// memory for fragments that need never complete.
std::optional<EnetCommand> read_command(ByteView rest) {
  switch (read<enet_uint8>(rest) & unsigned{ENET_PROTOCOL_COMMAND_MASK}) {
    case ENET_PROTOCOL_COMMAND_CONNECT: return read_plain<ENetProtocolConnect>(rest);
    case ENET_PROTOCOL_COMMAND_VERIFY_CONNECT: return read_plain<ENetProtocolVerifyConnect>(rest);
    case ENET_PROTOCOL_COMMAND_ACKNOWLEDGE: return read_plain<ENetProtocolAcknowledge>(rest);
    case ENET_PROTOCOL_COMMAND_DISCONNECT: return read_plain<ENetProtocolDisconnect>(rest);
    case ENET_PROTOCOL_COMMAND_PING: return read_plain<ENetProtocolPing>(rest);
    case ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED: return read_with_message<ENetProtocolSendUnsequenced>(rest);
    case ENET_PROTOCOL_COMMAND_SEND_RELIABLE: return read_with_message<ENetProtocolSendReliable>(rest);
    case ENET_PROTOCOL_COMMAND_SEND_FRAGMENT: return read_with_message<ENetProtocolSendFragment>(rest);
    default: return std::nullopt;
  }
}

/// Judges the commands of one datagram, in order.
class CommandValidator {
 public:
  CommandValidator(const ENetPeer& peer, ReorderLimit limit) : peer_(peer), limit_(limit) {}

  bool allows(const EnetCommand& command) {
    // An answer to an earlier connect from the same slot would make ENet give up the present one.
    if (command.kind() == ENET_PROTOCOL_COMMAND_VERIFY_CONNECT) {
      return read<ENetProtocolVerifyConnect>(command.bytes).connectID == peer_.connectID;
    }
    if (peer_.state == ENET_PEER_STATE_CONNECTING) return false;
    const std::size_t size = command.message.value_or(ByteView{}).size();
    switch (command.kind()) {
      case ENET_PROTOCOL_COMMAND_CONNECT: return false;
      case ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED:
        return command.header.channelID == live_channel && size <= max_live_size + sealing_allowance;
      case ENET_PROTOCOL_COMMAND_SEND_RELIABLE:
        return has_room(command.header.channelID, ENET_NET_TO_HOST_16(command.header.reliableSequenceNumber), size);
      case ENET_PROTOCOL_COMMAND_SEND_FRAGMENT: return allows_fragment(read<ENetProtocolSendFragment>(command.bytes));
      default: return true;
    }
  }

 private:
  bool allows_fragment(const ENetProtocolSendFragment& fragment) {
    const std::size_t total = ENET_NET_TO_HOST_32(fragment.totalLength);
    return ENET_NET_TO_HOST_32(fragment.fragmentCount) <= max_fragments &&
           total <= max_reliable_size + sealing_allowance &&
           has_room(fragment.header.channelID, ENET_NET_TO_HOST_16(fragment.startSequenceNumber), total);
  }

  // There is always room for the message that is next in order, and for a repeat, which must be acknowledged again.
  bool has_room(std::uint8_t channel, std::uint16_t sequence, std::size_t bytes) {
    if (channel == live_channel || channel >= peer_.channelCount) return false;
    const std::span<const ENetChannel> channels{peer_.channels, peer_.channelCount};
    const auto ahead = static_cast<std::int16_t>(sequence - channels[channel].incomingReliableSequenceNumber);
    if (ahead <= 1) return true;
    added_ += bytes;
    return ahead <= limit_.commands && peer_.totalWaitingData + added_ <= limit_.bytes;
  }

  const ENetPeer& peer_;
  ReorderLimit limit_;
  std::size_t added_ = 0;
};

}  // namespace

std::optional<std::size_t> addressed_peer(ByteView datagram) {
  const std::size_t peer = first_word(datagram) & unsigned{ENET_PROTOCOL_MAXIMUM_PEER_ID};
  if (datagram.size() < sizeof(enet_uint16) || peer == ENET_PROTOCOL_MAXIMUM_PEER_ID) return std::nullopt;
  return peer;
}

std::optional<std::uint32_t> connect_number(ByteView datagram) {
  if (datagram.size() != sizeof(ENetProtocolHeader) + sizeof(ENetProtocolConnect)) return std::nullopt;
  if ((first_word(datagram) & ENET_PROTOCOL_HEADER_FLAG_MASK) != ENET_PROTOCOL_HEADER_FLAG_SENT_TIME)
    return std::nullopt;
  const auto connect = read<ENetProtocolConnect>(commands_of(datagram));
  if (EnetCommand{connect.header}.kind() != ENET_PROTOCOL_COMMAND_CONNECT) return std::nullopt;
  if (ENET_NET_TO_HOST_32(connect.channelCount) != channel_count) return std::nullopt;
  return std::uint32_t{connect.connectID};
}

ValidPrefix valid_prefix(ByteView datagram, const ENetPeer& peer, ReorderLimit limit) {
  constexpr unsigned plain_live =
      unsigned{ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED} | unsigned{ENET_PROTOCOL_COMMAND_FLAG_UNSEQUENCED};
  if ((first_word(datagram) & ENET_PROTOCOL_HEADER_FLAG_COMPRESSED) != 0) return {};

  ValidPrefix prefix;
  CommandValidator validator{peer, limit};
  for (ByteView rest = commands_of(datagram); !rest.empty();) {
    const std::optional<EnetCommand> command = read_command(rest);
    if (!command || !validator.allows(*command)) break;
    if (command->header.command != plain_live) prefix.only_live = false;
    rest = rest.subspan(command->bytes.size());
    prefix.length = datagram.size() - rest.size();
  }
  return prefix;
}

Bytes filter_messages(ByteView datagram, const std::function<bool(Channel, ByteView)>& keep) {
  ByteView rest = commands_of(datagram);
  const ByteView header = datagram.first(datagram.size() - rest.size());
  Bytes kept(header.begin(), header.end());
  while (const std::optional<EnetCommand> command = read_command(rest)) {
    if (!command->message || keep(static_cast<Channel>(command->header.channelID), *command->message)) {
      kept.insert(kept.end(), command->bytes.begin(), command->bytes.end());
    }
    rest = rest.subspan(command->bytes.size());
  }
  return kept.size() > header.size() ? kept : Bytes{};
}

}  // namespace netcore
