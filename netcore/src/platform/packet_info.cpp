#include "platform/native_socket.hpp"

namespace netcore::platform {
namespace {

#ifdef _WIN32
using ControlHeader = WSACMSGHDR;
constexpr std::size_t control_header_size = sizeof(ControlHeader);
constexpr auto source_address = &in_pktinfo::ipi_addr;
#else
using ControlHeader = cmsghdr;
const std::size_t control_header_size = CMSG_LEN(0);
constexpr auto source_address = &in_pktinfo::ipi_spec_dst;
#endif

}  // namespace

template <class Info>
void PacketInfo::store(int level, int type, const Info& info) {
  size_ = static_cast<unsigned>(control_header_size + sizeof info);
  const ControlHeader header{.cmsg_len = size_, .cmsg_level = level, .cmsg_type = type};
  std::memcpy(bytes_.data(), &header, sizeof header);
  std::memcpy(&bytes_[control_header_size], &info, sizeof info);
}

template <class Info>
Info PacketInfo::load() const {
  Info info{};
  std::memcpy(&info, &bytes_[control_header_size], sizeof info);
  return info;
}

PacketInfo::PacketInfo(const Address& local) {
  if (local.is_any()) {
    size_ = 0;
  } else if (local.ipv6) {
    store(IPPROTO_IPV6, IPV6_PKTINFO, in6_pktinfo{to_in6(local), local.ipv6->zone});
  } else {
    in_pktinfo info{};
    (info.*source_address).s_addr = htonl(local.host);
    store(IPPROTO_IP, IP_PKTINFO, info);
  }
}

Address PacketInfo::address(std::uint16_t port) const {
  ControlHeader header{};
  std::memcpy(&header, bytes_.data(), sizeof header);
  if (header.cmsg_level == IPPROTO_IP) return {ntohl(load<in_pktinfo>().ipi_addr.s_addr), port};
  const auto info = load<in6_pktinfo>();
  return from_in6(info.ipi6_addr, info.ipi6_ifindex, port);
}

}  // namespace netcore::platform
