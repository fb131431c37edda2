// The page's files, and the answers to requests for them.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

namespace netcore::websocket {

struct Request {
  std::string path;
  std::string accept_encoding;
  std::string if_none_match;
};

struct Response {
  std::string head;
  std::string_view body;  ///< Lives as long as the site.
};

/// `status` is such as "404 Not Found", and `text` a literal that says why.
Response refusal(std::string_view status, std::string_view text);

/// All is read at the start, so no request ever reaches the file system.
class Site {
 public:
  static constexpr std::size_t max_entries = 1024;
  static constexpr std::uintmax_t max_bytes = std::uintmax_t{256} << 20U;

  /// Takes the files of the types that a page uses, but no link and nothing hidden. NAME.gz is NAME compressed.
  /// With an empty `root` there are none. Throws std::invalid_argument.
  explicit Site(const std::filesystem::path& root);

  [[nodiscard]] Response answer(const Request& request) const;

 private:
  struct File {
    std::string_view type;
    std::string bytes;
    std::string tag;
  };

  void read_folder(const std::filesystem::path& root);

  std::map<std::string, File, std::less<>> plain_;
  std::map<std::string, File, std::less<>> compressed_;  // By the name of the plain file.
};

}  // namespace netcore::websocket
