#pragma once

#include <deque>
#include <map>
#include <optional>

#include "server/ban_list.hpp"
#include "server/client_table.hpp"
#include "server/lobbies.hpp"
#include "transfer/transfer_channel.hpp"

namespace netcore::detail {

// Takes in the rooms that other servers of the fleet move here. A copy plays only once its old server has committed,
// which that server says itself, or through the first client that it sends.
class RoomImporter {
 public:
  RoomImporter(const ServerOptions& options, Lobbies& lobbies, ClientTable& clients, BanList& bans, Reporter& reporter)
      : options_{&options}, lobbies_{&lobbies}, clients_{&clients}, bans_{&bans}, reporter_{&reporter} {}

  // From a client that has proved the fleet's secret. Throws DecodeError.
  void receive(RemoteClient& sender, const msg::Transfer& piece, Time now);
  // Does nothing unless a sealed copy waits under this id.
  void start(TransferId id, Time now);
  // Remembers the moves that brought the rooms which have resumed from their journals.
  void note_resumed();
  void update(Time now);

 private:
  struct Arrival {
    LinkId link{};
    Address from;
    Lobbies::Place place;
    RoomCopy copy;
    Time sealed_at;
  };

  std::optional<fleet::Body> answer(RemoteClient& sender, fleet::Message& message, Time now);
  fleet::Accept accept(RemoteClient& sender, TransferId id, fleet::Offer& offer);
  void check_space(const Lobbies::Place& place, const fleet::Offer& offer) const;
  fleet::Done commit(TransferId id, fleet::Commit& commit, Time now);
  void give_up(TransferId id, const std::string& why);
  void report(const std::string& room, const Address& from, const std::string& why);

  const ServerOptions* options_;
  Lobbies* lobbies_;
  ClientTable* clients_;
  BanList* bans_;
  Reporter* reporter_;
  std::map<LinkId, TransferChannel> channels_;
  std::map<TransferId, Arrival> arrivals_;

  struct Started {
    TransferId id = 0;
    std::weak_ptr<Room> awaits_commit;
  };
  std::deque<Started> started_;
};

}  // namespace netcore::detail
