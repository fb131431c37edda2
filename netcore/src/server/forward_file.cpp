#include "server/forward_file.hpp"

#include <algorithm>
#include <cereal/types/map.hpp>
#include <filesystem>

#include "netcore/save_file.hpp"
#include "platform/file.hpp"

namespace netcore::detail {
namespace {

struct StoredForwards {
  std::uint8_t version = 1;
  Forwards forwards;

  void serialize(auto& archive) { archive(version, forwards); }
};

std::filesystem::path forwards_path(const std::string& data_dir) {
  return platform::absolute_path(data_dir) / "forwards";
}

}  // namespace

void save_forwards(const std::string& data_dir, const Forwards& forwards) {
  if (data_dir.empty() || forwards.empty()) return;
  save_file(forwards_path(data_dir).string(), to_bytes(StoredForwards{.forwards = forwards}));
}

Forwards take_forwards(const std::string& data_dir) {
  namespace fs = std::filesystem;
  constexpr std::uintmax_t largest = 16 << 20;
  if (data_dir.empty()) return {};
  const fs::path path = forwards_path(data_dir);
  try {
    const bool is_fresh = fs::file_time_type::clock::now() - fs::last_write_time(path) < std::chrono::minutes{1};
    Bytes buffer(static_cast<std::size_t>(std::min(fs::file_size(path), largest)));
    auto stored =
        from_bytes<StoredForwards>(platform::File{path.string(), platform::File::Access::read}.read_at(0, buffer));
    if (stored.version != StoredForwards{}.version) return {};
    fs::remove(path);
    return is_fresh ? std::move(stored.forwards) : Forwards{};
  } catch (const std::runtime_error&) {
    return {};  // It is only a hint, and usually there is none.
  }
}

}  // namespace netcore::detail
