#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>

namespace walk::bots {

/// Each bot's seat token, kept where the next run finds it. Any thread may use it.
class SeatFile {
 public:
  /// Throws std::invalid_argument if the file holds something else, or cannot be written.
  explicit SeatFile(const std::string& path);

  [[nodiscard]] std::optional<std::string> token(int bot) const;
  /// Throws std::system_error.
  void keep(int bot, const std::string& token);

 private:
  void read();
  void write() const;

  std::string path_;
  mutable std::mutex mutex_;
  std::map<int, std::string> tokens_;
};

}  // namespace walk::bots
