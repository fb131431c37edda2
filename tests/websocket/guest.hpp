// A web port on loopback in virtual time, and guests that speak HTTP and WebSocket to it byte by byte.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <functional>
#include <string>
#include <vector>

#include "netcore/websocket.hpp"
#include "support/files.hpp"

namespace websocket_test {

class Guest {
 public:
  /// `receive_buffer` is in bytes. By default the system chooses.
  explicit Guest(netcore::Address server, int receive_buffer = 0);
  Guest(const Guest&) = delete;
  Guest& operator=(const Guest&) = delete;
  ~Guest();

  void write(std::string_view bytes) const;
  /// Adds what has arrived to `heard`.
  void read();
  /// Takes the whole messages off `heard`.
  std::vector<std::string> take_messages();

  std::string heard;
  bool is_closed = false;

 private:
  int handle_;
};

inline constexpr char binary_message = '\x82';
inline constexpr char text_message = '\x81';
inline constexpr char first_fragment = '\x02';
inline constexpr char last_fragment = '\x80';

std::string frame(std::string_view payload, char kind = binary_message);
/// Each of `headers` ends in CR LF.
std::string upgrade_request(const std::string& headers = "");

class WebPort : public testing::Test {
 protected:
  struct Arrival {
    netcore::Path path;
    std::string bytes;
  };

  WebPort();

  netcore::DatagramSocket& port();
  /// One round of the port's work.
  void turn();
  /// Turns, and lets the guest read, until the condition holds. Throws if it never does.
  void run_until(Guest& guest, const std::function<bool()>& condition);
  void run_until_closed(Guest& guest);
  /// The whole answer.
  std::string ask(const std::string& request);
  std::string get(const std::string& path, const std::string& headers = "");
  /// Opens a WebSocket and sends a datagram. Returns the path that it came by.
  netcore::Path join(Guest& guest, const std::string& headers = "");
  void send(const netcore::Path& path, std::string_view datagram);

  test_support::TempDir root;
  netcore::WebSocketOptions options;  ///< Read by the first call of `port`.
  netcore::Time now;
  std::vector<Arrival> arrivals;

 private:
  std::shared_ptr<netcore::DatagramSocket> port_;
};

}  // namespace websocket_test
