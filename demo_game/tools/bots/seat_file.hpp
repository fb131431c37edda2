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
  void keep(int bot, const std::string& token);
  /// Returns once the disk has all that was kept. Throws std::system_error.
  void save();

 private:
  void read();

  std::string path_;
  std::mutex saving_;  // those who wait for it mostly find their token saved by the one before
  mutable std::mutex mutex_;
  std::map<int, std::string> tokens_;
  bool changed_ = true;
};

}  // namespace walk::bots
