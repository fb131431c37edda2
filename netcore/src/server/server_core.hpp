#pragma once

#include <memory>

#include "server/admission.hpp"
#include "server/lobbies.hpp"
#include "transport/link_map.hpp"

namespace netcore::detail {

// The server's loop: it hands what arrives to connections and rooms, and runs the rooms.
class ServerCore {
 public:
  ServerCore(ServerOptions options, std::unique_ptr<Transport> transport);
  ServerCore(const ServerCore&) = delete;
  ServerCore& operator=(const ServerCore&) = delete;
  ~ServerCore();

  void update(Time now);
  void wait(Duration limit);
  void stop(const std::string& why);
  [[nodiscard]] bool stopped() const { return stopping_ && !context_.transport->closing(); }

  // `profile_type` is null if the verdict has no profile.
  PlayerId admit(JoinRequest request, const std::type_info* profile_type, const Admission::Verdict& verdict);
  void refuse(JoinRequest request, std::string why);

  [[nodiscard]] Context& context() { return context_; }
  [[nodiscard]] Lobbies& lobbies() { return lobbies_; }
  [[nodiscard]] ServerStats stats() const;

 private:
  Connection* find(LinkId link);
  Connection* awaiting(JoinRequest request);
  void handle(const TransportEvent& event);
  void receive(Connection& connection, Channel channel, ByteView data);
  void receive_packet(Connection& connection, ByteView packet);
  void greet(Connection& connection, const ClientMessage& message);

  void obey(Connection& connection, msg::Join& join);
  void obey(Connection& connection, msg::Leave& leave);
  void obey(Connection& connection, msg::ListLobbies& request);
  void obey(Connection& connection, msg::Live& live);
  void obey(Connection& connection, msg::Preferences& preferences);
  void obey(Connection& connection, msg::Command& command);
  // The rest concern the room that the client is in.
  template <class Message>
  void obey(Connection& connection, Message& message);

  void pump();
  void enforce_deadlines();
  void bury_ended();
  [[nodiscard]] Bytes answer_query(ByteView query) const;

  Context context_;
  Lobbies lobbies_{context_};
  Admission admission_{context_, lobbies_};
  LinkMap<Connection> connections_;
  std::vector<LinkId> pumped_;
  std::uint64_t instance_ = 0;
  Time next_sweep_;
  std::optional<Refusal> stopping_;
};

}  // namespace netcore::detail
