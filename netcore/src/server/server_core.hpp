#pragma once

#include <memory>
#include <optional>
#include <typeinfo>

#include "record/journal_store.hpp"
#include "security/secure_layer.hpp"
#include "server/client_table.hpp"
#include "server/packet_batch.hpp"
#include "server/request_handler.hpp"
#include "server/room_mover.hpp"
#include "server/standby.hpp"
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

  void add_lobby(std::shared_ptr<const Rules> rules, Bytes settings, LobbyOptions lobby);
  void set_options(const ServerOptions& options);
  [[nodiscard]] const std::string& public_address() const { return options_.public_address; }
  void announce(const std::string& text);
  void drain(const std::string& to);
  void stop_draining();
  [[nodiscard]] bool drained() const;
  void stand_by(const ClientOptions& guest);
  [[nodiscard]] bool is_standing_by() const { return lobbies_.standing_by && standby_ && !standby_->has_ended(); }
  [[nodiscard]] std::string join_code() const;
  [[nodiscard]] std::vector<PlayerListing> players() const;

  [[nodiscard]] BanList& bans() { return bans_; }
  [[nodiscard]] RoomMover& mover() { return mover_; }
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
  void take_rendezvous_news();
  [[nodiscard]] RemoteClient* awaiting(JoinRequest request) const;
  [[nodiscard]] ServerCard card() const;

  ServerOptions options_;
  Reporter reporter_;
  std::unique_ptr<JournalStore> journals_;
  noise::KeyPair key_;
  const SecureLayer* secure_ = nullptr;  // the transport, if it encrypts
  std::shared_ptr<HostSocket> code_;     // null without a rendezvous server
  std::unique_ptr<Transport> transport_;

  RoomFactory factory_;
  Lobbies lobbies_;
  BanList bans_{options_.data_dir};
  ClientTable clients_{*transport_, options_.limits, reporter_};
  Admission admission_{options_.limits, lobbies_, factory_, bans_, reporter_};
  RoomMover mover_{options_, lobbies_, clients_, bans_, reporter_};
  RoomImporter importer_{options_, lobbies_, clients_, bans_, reporter_};
  StandbyList standbys_{lobbies_, clients_, code_.get()};
  std::optional<Standby> standby_;
  RequestHandler requests_{options_, lobbies_, admission_, importer_, standbys_};
  PacketBatch batch_{clients_};

  std::uint64_t instance_;
  Time now_;
  std::optional<Time> next_sweep_;  // none before the first update
  std::optional<Refusal> stopping_;
  bool drains_by_moving_ = false;
};

}  // namespace netcore::detail
