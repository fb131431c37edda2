#pragma once

#include <memory>
#include <optional>
#include <typeinfo>

#include "record/journal_store.hpp"
#include "security/secure_layer.hpp"
#include "server/client_table.hpp"
#include "server/packet_batch.hpp"
#include "server/request_handler.hpp"
#include "transport/discovery_responder.hpp"

namespace netcore::detail {

// The server's loop: it hands what arrives to the request handler, runs the rooms, and sends.
class ServerCore {
 public:
  // `transport` may be null, for ENet on the options' address.
  ServerCore(ServerOptions options, std::unique_ptr<Transport> transport);
  ServerCore(const ServerCore&) = delete;
  ServerCore& operator=(const ServerCore&) = delete;
  ~ServerCore();

  void update(Time now);
  void wait(Duration limit);
  void stop(const std::string& why);
  [[nodiscard]] bool stopped() const { return stopping_ && !transport_->closing(); }
  std::optional<ServerEvent> poll() { return reporter_.events.take(); }

  // `profile_type` is null if the verdict has no profile.
  PlayerId admit(JoinRequest request, const std::type_info* profile_type, const Admission::Verdict& verdict);
  void refuse(JoinRequest request, std::string why);

  [[nodiscard]] Lobbies& lobbies() { return lobbies_; }
  [[nodiscard]] Address address() const { return transport_->local_address(); }
  [[nodiscard]] const PublicKey& public_key() const { return key_.public_key; }
  [[nodiscard]] bool encrypts() const { return secure_ != nullptr; }
  [[nodiscard]] std::vector<std::string> orphaned_rooms() const;
  [[nodiscard]] ServerStats stats() const;

 private:
  std::unique_ptr<Transport> secured(std::unique_ptr<Transport> transport);
  void accept(LinkId link);
  void dismiss(RemoteClient& client);
  void receive();
  void handle(const TransportEvent& event);
  void sweep();
  [[nodiscard]] RemoteClient* awaiting(JoinRequest request) const;
  [[nodiscard]] ServerCard card() const;

  ServerOptions options_;
  Reporter reporter_;
  std::unique_ptr<JournalStore> journals_;
  noise::KeyPair key_;
  const SecureLayer* secure_ = nullptr;  // the transport, if it encrypts
  std::unique_ptr<Transport> transport_;

  RoomFactory factory_;
  Lobbies lobbies_;
  Admission admission_;
  RequestHandler requests_;
  ClientTable clients_;
  PacketBatch batch_{clients_};

  std::uint64_t instance_;
  Time now_;
  std::optional<Time> next_sweep_;  // none before the first update
  std::optional<Refusal> stopping_;
};

}  // namespace netcore::detail
