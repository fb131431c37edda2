// The socket calls, which posix/ and windows/ each define.
#pragma once

#include <cstdint>
#include <span>
#include <system_error>

#include "platform/native_address.hpp"

namespace netcore::platform {

inline constexpr std::size_t largest_batch = 64;

/// The control message that names this machine's end of a datagram.
class PacketInfo {
 public:
  /// Room to receive one.
  PacketInfo() = default;
  /// Of the address's own family, also for an IPv6 socket that carries IPv4. Empty for "any".
  explicit PacketInfo(const Address& local);

  [[nodiscard]] Address address(std::uint16_t port) const;

  [[nodiscard]] char* get() { return size_ == 0 ? nullptr : bytes_.data(); }
  [[nodiscard]] unsigned size() const { return size_; }

 private:
  template <class Info>
  void store(int level, int type, const Info& info);
  template <class Info>
  [[nodiscard]] Info load() const;

  // An IPv6 socket may get a message of each family for one datagram.
  alignas(std::size_t) std::array<char, 64> bytes_{};
  unsigned size_ = sizeof bytes_;
};

struct NativeDatagram {
  NativeAddress remote;
  PacketInfo local;
  Bytes payload;
  std::size_t received = 0;  ///< How much of `payload` was filled.
  bool names_local = false;  ///< Whether `local` was.
};

/// A UDP socket that never blocks, and that no child process inherits. `no_socket` if it fails.
NativeSocket open_socket(int family);
void close_socket(NativeSocket socket);
/// Of the last call that failed on this thread, as one of std::errc where there is one.
std::error_code socket_error();

inline void set_option(NativeSocket socket, int level, int option, int value) {
  setsockopt(socket, level, option, static_cast<const char*>(static_cast<const void*>(&value)), sizeof value);
}

/// Has each datagram that is received name the address that it was sent to.
void ask_for_packet_info(NativeSocket socket, int family);

/// Both take up to `largest_batch` datagrams. This returns how many it filled.
std::size_t receive_datagrams(NativeSocket socket, std::span<NativeDatagram> datagrams);
/// One that is refused does not take those behind it along.
void send_datagrams(NativeSocket socket, std::span<NativeDatagram> datagrams);

}  // namespace netcore::platform
