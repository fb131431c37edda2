#include "netcore/websocket.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <map>
#include <stdexcept>
#include <utility>

#include "connection.hpp"

namespace netcore::websocket {
namespace {

using Stage = Connection::Stage;

constexpr int accepts_per_update = 64;
constexpr std::size_t max_unread = 16384;
// A sleep ends only for what is readable, so a stream that is full is tried again after this.
constexpr Duration retry_period = std::chrono::milliseconds{4};

constexpr std::array<lws_protocols, 2> protocols{
    {{.name = "netcore", .callback = Connection::on_event, .rx_buffer_size = 4096, .tx_packet_size = 65536}, {}}};

// A connection's `Path::local`. It is in 100::/64, which no interface has (RFC 6666), so no UDP path is the same.
Address numbered_address(std::uint64_t number) {
  Ipv6 address{{1}};
  for (std::size_t byte = address.bytes.size(); number != 0; number >>= 8U) {
    address.bytes[--byte] = static_cast<std::uint8_t>(number);
  }
  return {.ipv6 = address};
}

class WebSocketServer final : public DatagramSocket, private Connection::Owner {
 public:
  explicit WebSocketServer(const WebSocketOptions& options)
      : options_{options}, site_{options.web_root}, listener_{options.address} {
    lws_set_log_level(0, nullptr);  // It would write to standard error what any stranger sends.
    lws_context_creation_info settings{};
    settings.options = LWS_SERVER_OPTION_EXPLICIT_VHOSTS;
    settings.port = CONTEXT_PORT_NO_LISTEN_SERVER;
    settings.protocols = protocols.data();
    settings.gid = static_cast<decltype(settings.gid)>(-1);
    settings.uid = static_cast<decltype(settings.uid)>(-1);
    settings.max_http_header_data = 16384;  // A browser sends the cookies of every port of the host.
    // Without it, the library makes a table as large as the limit on open files, which may be a billion.
    settings.fd_limit_per_thread = static_cast<unsigned>(options.connections + 8);
    context_.reset(lws_create_context(&settings));
    if (context_) host_ = lws_create_vhost(context_.get(), &settings);
    if (host_ == nullptr) {
      throw std::runtime_error{"libwebsockets could not start with room for " + std::to_string(options.connections) +
                               " connections: raise the limit on open files"};
    }
  }

  void update(Time now) override {
    now_ = now;
    for (auto& [local, connection] : connections_) connection.expire();
    forget_closed();
    for (int count = 0; count < accepts_per_update; ++count) {
      const std::optional<TcpListener::Accepted> accepted = listener_.accept();
      if (!accepted) break;
      admit(*accepted);
    }
  }

  std::optional<Received> receive() override {
    if (unread_.empty()) serve();
    if (unread_.empty()) return std::nullopt;
    latest_ = std::move(unread_.front());
    unread_.pop_front();
    return Received{latest_.first, latest_.second};
  }

  void send(const Path& path, ByteView bytes) override {
    const auto found = connections_.find(path.local);
    if (found == connections_.end()) return;
    found->second.send(bytes);
    unflushed_ = true;
  }

  void flush() override {
    if (unflushed_) serve();
  }

  void prepare_wait(WaitSet& set) const override {
    bool retries = listener_.is_stuck();
    if (!listener_.is_stuck()) set.handles.push_back(listener_.handle());
    for (const auto& [local, connection] : connections_) {
      retries = retries || connection.has_output();
      // Only these are sure to be read. Any other could end every sleep at once.
      if (connection.stage() == Stage::request || connection.stage() == Stage::stream) {
        set.handles.push_back(connection.handle());
      }
    }
    if (retries) set.limit = std::min(set.limit, retry_period);
    if (!unread_.empty()) set.limit = {};
  }

  [[nodiscard]] Address address() const override { return listener_.address(); }

 private:
  [[nodiscard]] Time time() const override { return now_; }
  [[nodiscard]] const Site& site() const override { return site_; }

  [[nodiscard]] bool has_room_for(const Address& remote) const override {
    const auto is_neighbour = [origin = origin_of(remote)](const Connection& other) {
      return other.stage() != Stage::closed && origin_of(other.remote()) == origin;
    };
    return remote.is_loopback() || count_if(is_neighbour) < options_.connections_per_address;
  }

  void deliver(const Path& path, Bytes datagram) override {
    if (unread_.size() < max_unread) unread_.emplace_back(path, std::move(datagram));
  }

  // Reads and writes what each connection is ready for, once.
  void serve() {
    unflushed_ = false;
    if (!connections_.empty()) lws_service(context_.get(), -1);
  }

  void admit(const TcpListener::Accepted& accepted) {
    if (!has_room_for(accepted.peer) || !make_room()) return close_connection(accepted.handle);
    const Address local = numbered_address(++connections_made_);
    connections_.try_emplace(local, static_cast<Connection::Owner&>(*this), host_, accepted, local);
  }

  bool make_room() {
    const auto is_half_open = [](const Connection& connection) { return connection.stage() == Stage::request; };
    if (connections_.size() < options_.connections && count_if(is_half_open) < options_.half_open) return true;
    const auto oldest = std::ranges::find_if(connections_, is_half_open, &Connections::value_type::second);
    if (oldest == connections_.end()) return false;
    connections_.erase(oldest);
    return true;
  }

  void forget_closed() {
    std::erase_if(connections_, [](const auto& entry) { return entry.second.stage() == Stage::closed; });
  }

  template <class Test>
  [[nodiscard]] std::size_t count_if(Test test) const {
    return static_cast<std::size_t>(std::ranges::count_if(connections_, test, &Connections::value_type::second));
  }

  using Connections = std::map<Address, Connection>;  // By `Path::local`, so the oldest is first.

  WebSocketOptions options_;
  Site site_;
  TcpListener listener_;
  Time now_{};
  std::unique_ptr<lws_context, decltype(&lws_context_destroy)> context_{nullptr, lws_context_destroy};
  lws_vhost* host_ = nullptr;
  std::deque<std::pair<Path, Bytes>> unread_;
  std::pair<Path, Bytes> latest_;
  Connections connections_;
  std::uint64_t connections_made_ = 0;
  bool unflushed_ = false;
};

}  // namespace
}  // namespace netcore::websocket

namespace netcore {

std::shared_ptr<DatagramSocket> open_websocket(const WebSocketOptions& options) {
  return std::make_shared<websocket::WebSocketServer>(options);
}

}  // namespace netcore
