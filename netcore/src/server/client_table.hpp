#pragma once

#include <vector>

#include "server/remote_client.hpp"
#include "transport/link_map.hpp"

namespace netcore::detail {

// The server's clients, from connect to disconnect.
class ClientTable {
 public:
  ClientTable(Transport& transport, const Limits& limits, Reporter& reporter)
      : transport_{&transport}, limits_{&limits}, reporter_{&reporter} {}

  RemoteClient& add(LinkId link, ByteView handshake_hash, Time now);
  // Null also for one whose connection has ended.
  [[nodiscard]] RemoteClient* find(LinkId link) const;
  void prefetch(LinkId link) const { clients_.prefetch(link); }
  [[nodiscard]] const LinkMap<RemoteClient>& all() const { return clients_; }
  [[nodiscard]] bool has_bulk_waiting() const { return !pending_.pumping.empty(); }
  // The clients, but for bots, that were heard within a second in this room. Null for any room.
  [[nodiscard]] std::uint32_t people_in(const Room* room, Time now) const;

  void pump_bulk(Time now);
  // `overslept` says that the server itself stood still, which is not its clients' silence.
  void enforce_deadlines(Time now, bool overslept);
  void remove_ended(Time now);

 private:
  Transport* transport_;
  const Limits* limits_;
  Reporter* reporter_;
  PendingLinks pending_;
  std::vector<LinkId> pumped_;
  LinkMap<RemoteClient> clients_;
};

}  // namespace netcore::detail
