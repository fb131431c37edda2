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
constexpr char lifted_mark = '-';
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
  if (words >> title) throw std::invalid_argument{"more follows netcore-bans 1: end each line with LF or CRLF"};
}

std::vector<Ban> bans_in(const std::map<Origin, Ban>& table) {
  std::vector<Ban> bans;
  bans.reserve(table.size());
  for (const auto& [origin, ban] : table) bans.push_back(ban);
  return bans;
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
  const bool is_lifted = host.starts_with(lifted_mark);
  if (is_lifted) host.erase(0, 1);
  const std::vector<Address> found = platform::look_up_host(host, true).addresses;
  if (found.empty()) throw std::invalid_argument{in_quotes(shortened(host, 64)) + " is no IP address"};
  (is_lifted ? lifted_ : bans_)[origin_of(found.front())] = tidied({found.front(), why});
}

const Ban* BanList::find(const Address& address) const {
  const auto ban = bans_.find(origin_of(address));
  return ban == bans_.end() ? nullptr : &ban->second;
}

std::vector<Ban> BanList::all() const { return bans_in(bans_); }
std::vector<Ban> BanList::lifted() const { return bans_in(lifted_); }

void BanList::add(std::span<const Ban> bans, std::span<const Ban> lifted) {
  if (bans.empty() && lifted.empty()) return;
  Table banned = bans_;
  Table free = lifted_;
  for (const Ban& ban : lifted) {
    banned.erase(origin_of(ban.address));
    free[origin_of(ban.address)] = tidied({ban.address, ""});
  }
  for (const Ban& ban : bans) {
    banned[origin_of(ban.address)] = tidied(ban);
    free.erase(origin_of(ban.address));
  }
  if (banned != bans_ || free != lifted_) replace(std::move(banned), std::move(free));
}

bool BanList::remove(const Address& address) {
  if (!find(address)) return false;
  const Ban ban{address, ""};
  add({}, {&ban, 1});
  return true;
}

void BanList::replace(Table bans, Table lifted) {
  std::string text = std::string{bans_title} + ' ' + std::to_string(bans_format) + '\n';
  for (const auto& [origin, ban] : bans) text += platform::numeric_host(ban.address) + ' ' + ban.why + '\n';
  for (const auto& [origin, ban] : lifted) text += lifted_mark + platform::numeric_host(ban.address) + '\n';
  if (!path_.empty()) save_file(path_, view_of(text));
  bans_ = std::move(bans);
  lifted_ = std::move(lifted);
}

}  // namespace netcore::detail
