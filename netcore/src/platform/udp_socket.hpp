// UDP, in batches: on Linux, one system call for dozens of datagrams.
#pragma once

#include <cstddef>
#include <memory>

#include "netcore/socket.hpp"

namespace netcore::platform {

/// The usual buffer holds about 630 datagrams, which is less than one tick of a full server.
inline constexpr std::size_t wanted_socket_buffer = std::size_t{4} << 20U;
/// The setting that limits it.
#ifdef __APPLE__
inline constexpr const char* socket_buffer_setting = "kern.ipc.maxsockbuf";
#else
inline constexpr const char* socket_buffer_setting = "net.core.rmem_max";
#endif

class UdpSocket final : public DatagramSocket {
 public:
  /// As `open_udp`.
  explicit UdpSocket(Address address);
  ~UdpSocket() override;

  void update(Time /*now*/) override { drained_ = false; }
  /// A datagram that is too large is cut, to one byte more than `max_datagram_size`.
  std::optional<Received> receive() override;
  /// A datagram that the system refuses is lost, as it might be further on.
  void send(const Path& path, ByteView bytes) override;
  void flush() override;
  void prepare_wait(WaitSet& set) const override;
  [[nodiscard]] Address address() const override { return address_; }

  void allow_broadcast() const;
  /// The bytes that may wait to be received. The system may grant less than `wanted_socket_buffer`.
  [[nodiscard]] std::size_t buffer_size() const;

 private:
  struct Batch;

  bool refill();

  std::unique_ptr<Batch> inbox_;
  std::unique_ptr<Batch> outbox_;
  std::intptr_t handle_ = -1;
  Address address_;
  std::size_t next_ = 0;  ///< In `inbox_`.
  bool drained_ = false;  ///< The last batch was not full, so it was all that waited in this round.
};

}  // namespace netcore::platform
