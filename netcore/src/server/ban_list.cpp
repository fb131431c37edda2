#include "server/ban_list.hpp"

#include <filesystem>
#include <locale>
#include <sstream>
#include <stdexcept>
#include <utility>

#include "netcore/save_file.hpp"
#include "netcore/serialize.hpp"
#include "netcore/text.hpp"
#include "platform/file.hpp"
#include "platform/network.hpp"
#include "transport/raw_bytes.hpp"

namespace netcore::detail {
namespace {

constexpr std::string_view bans_title = "netcore-bans";
constexpr int bans_format = 1;
constexpr std::uint64_t largest_bans_file = 16 << 20;
constexpr std::size_t longest_ban_reason = 200;

void check_title(const std::string& line) {
  std::istringstream words{line};
  std::string title;
  int version = 0;
  words >> title >> version;
  for (char& letter : title) letter = std::tolower(letter, std::locale::classic());
  if (title == bans_title && version > bans_format) throw std::invalid_argument{"it is of a newer version"};
  if (title != bans_title || version != bans_format) throw std::invalid_argument{"it must start with netcore-bans 1"};
}

Ban tidied(Ban ban) {
  ban.address.port = 0;
  ban.why = printable(shortened(ban.why, longest_ban_reason));
  return ban;
}

}  // namespace

BanList::BanList(const std::string& data_dir) {
  if (data_dir.empty()) return;
  path_ = (platform::absolute_path(data_dir) / "bans").string();
  if (!std::filesystem::exists(path_)) return;
  std::string place = path_;
  try {
    if (std::filesystem::file_size(path_) > largest_bans_file) throw std::invalid_argument{"it is over 16 MiB"};
    Bytes buffer(static_cast<std::size_t>(std::filesystem::file_size(path_)));
    std::istringstream lines{decode_text(platform::File{path_, platform::File::Access::read}.read_at(0, buffer))};
    bool has_title = false;
    int number = 0;
    for (std::string line; std::getline(lines, line);) {
      place = path_ + ", line " + std::to_string(++number);
      const std::size_t start = line.find_first_not_of(" \t\r");
      if (start == std::string::npos || line[start] == '#') continue;
      line.erase(line.find_last_not_of(" \t\r") + 1);
      std::exchange(has_title, true) ? read_line(line) : check_title(line);
    }
  } catch (const std::invalid_argument& error) {
    throw DecodeError{place + ": " + error.what()};
  }
}

void BanList::read_line(const std::string& line) {
  std::istringstream words{line};
  std::string host;
  std::string why;
  std::getline(words >> host >> std::ws, why);
  const std::vector<Address> found = platform::look_up_host(host, true).addresses;
  if (found.empty()) throw std::invalid_argument{in_quotes(shortened(host, 64)) + " is no IP address"};
  bans_[origin_of(found.front())] = tidied({found.front(), why});
}

const Ban* BanList::find(const Address& address) const {
  const auto ban = bans_.find(origin_of(address));
  return ban == bans_.end() ? nullptr : &ban->second;
}

std::vector<Ban> BanList::all() const {
  std::vector<Ban> bans;
  for (const auto& [origin, ban] : bans_) bans.push_back(ban);
  return bans;
}

void BanList::add(std::span<const Ban> bans) {
  if (bans.empty()) return;
  std::map<Origin, Ban> more = bans_;
  for (const Ban& ban : bans) more[origin_of(ban.address)] = tidied(ban);
  if (more != bans_) replace(std::move(more));
}

bool BanList::remove(const Address& address) {
  std::map<Origin, Ban> fewer = bans_;
  if (fewer.erase(origin_of(address)) == 0) return false;
  replace(std::move(fewer));
  return true;
}

void BanList::replace(std::map<Origin, Ban> bans) {
  std::string text = std::string{bans_title} + ' ' + std::to_string(bans_format) + '\n';
  for (const auto& [origin, ban] : bans) text += platform::numeric_host(ban.address) + ' ' + ban.why + '\n';
  if (!path_.empty()) save_file(path_, view_of(text));
  bans_ = std::move(bans);
}

}  // namespace netcore::detail
