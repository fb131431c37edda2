#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "netcore/server_options.hpp"
#include "server/refusal.hpp"

namespace netcore::detail {

inline Refusal refusal_for(const Ban& ban) {
  return {Reason::banned, "you are banned from this server" + (ban.why.empty() ? "" : ": " + ban.why)};
}

// The addresses that get no seat. With a data folder they are kept in a file, whose form docs/operate/server.md has.
class BanList {
 public:
  // Throws DecodeError, with the file and the line.
  explicit BanList(const std::string& data_dir);

  [[nodiscard]] const Ban* find(const Address& address) const;
  [[nodiscard]] std::vector<Ban> all() const;
  // They are remembered, or a server that was given them earlier would bring them back.
  [[nodiscard]] std::vector<Ban> lifted() const;

  // Both wait for the disk. They throw std::system_error, and then nothing has changed.
  void add(std::span<const Ban> bans, std::span<const Ban> lifted = {});
  bool remove(const Address& address);

 private:
  using Table = std::map<Origin, Ban>;

  void read_line(const std::string& line);
  void replace(Table bans, Table lifted);

  std::string path_;
  Table bans_;
  Table lifted_;
};

}  // namespace netcore::detail
