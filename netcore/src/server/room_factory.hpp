#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "record/journal_store.hpp"
#include "server/room.hpp"
#include "transfer/room_copy.hpp"

namespace netcore::detail {

// What the rooms of one lobby have in common.
struct RoomTemplate {
  LobbyPolicy policy;
  std::shared_ptr<const Rules> rules;  // null in a relay lobby
  Bytes settings;
  bool host_migration = false;
};

// Makes rooms: new, from a saved world, or from their journals.
class RoomFactory {
 public:
  struct Opening {
    RoomConfig config;              // its options may still have the password
    std::optional<Bytes> settings;  // by default the saved world's, or else the lobby's
    std::optional<ByteView> saved_world;
    const msg::Login* opener = nullptr;  // whose game a relay room runs
  };

  // `journals` is null without a data folder.
  RoomFactory(const ServerOptions& options, const SecretKey& key, JournalStore* journals, Reporter& reporter);

  // Throws whatever keeps the world from being made or saved.
  std::shared_ptr<Room> open(const RoomTemplate& lobby, const std::string& name, const Opening& opening);
  // Oldest first. One that cannot be resumed is a warning.
  std::vector<std::shared_ptr<Room>> resume_all(const RoomTemplate& lobby, const std::string& lobby_name);
  // Throws if the copy cannot be a room here.
  std::shared_ptr<Room> adopt(const RoomTemplate& lobby, RoomCopy copy, TransferId id, std::string from);

  // Fit for secrets, unless the server's options give a seed.
  std::uint64_t random();

 private:
  std::unique_ptr<RoomSimulation> start_rules(const RoomTemplate& lobby, RoomInfo info, const Opening& opening);
  [[nodiscard]] std::unique_ptr<RoomSimulation> start_relay(RoomInfo info, const Opening& opening) const;
  std::shared_ptr<Room> resume(const RoomTemplate& lobby, RecoveredRoom found);
  [[nodiscard]] std::unique_ptr<RoomSimulation> resume_relay(const RecoveredRoom& found,
                                                             std::optional<Keyframe> keyframe) const;
  std::unique_ptr<Journal> journal_for_arrival(const RoomTemplate& lobby, const Room::Start& start);
  std::shared_ptr<Room> assemble(const RoomTemplate& lobby, Room::Start start);

  const Limits* limits_;
  Secret key_;
  JournalStore* journals_;
  Reporter* reporter_;
  std::optional<Dice> dice_;
  FeedSender::Scratch scratch_;
  std::uint64_t rooms_made_ = 0;
};

}  // namespace netcore::detail
