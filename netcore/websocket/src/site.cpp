#include "site.hpp"

#include <array>
#include <fstream>
#include <stdexcept>
#include <utility>

#include "headers.hpp"

namespace netcore::websocket {
namespace {

namespace fs = std::filesystem;

// Netcore-WebSocket tells a page that the server which it came from takes players.
constexpr std::string_view common_headers =
    "Connection: close\r\n"
    "Cache-Control: no-cache\r\n"
    "X-Content-Type-Options: nosniff\r\n"
    "Referrer-Policy: no-referrer\r\n"
    "Content-Security-Policy: default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; "
    "img-src 'self'; font-src 'self'; media-src 'self'; connect-src 'self' ws: wss:; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'\r\n"
    "Netcore-WebSocket: 1\r\n";

constexpr std::string_view plain_text = "text/plain; charset=utf-8";

// Empty for a file that is no part of a page, such as a key or a replay.
std::string_view media_type(const fs::path& file) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 15> types{{
      {".css", "text/css; charset=utf-8"},
      {".data", "application/octet-stream"},
      {".html", "text/html; charset=utf-8"},
      {".ico", "image/x-icon"},
      {".jpg", "image/jpeg"},
      {".js", "text/javascript; charset=utf-8"},
      {".json", "application/json"},
      {".mjs", "text/javascript; charset=utf-8"},
      {".ogg", "audio/ogg"},
      {".png", "image/png"},
      {".svg", "image/svg+xml"},
      {".txt", plain_text},
      {".wasm", "application/wasm"},
      {".wav", "audio/wav"},
      {".woff2", "font/woff2"},
  }};
  for (const auto& [extension, type] : types) {
    if (file.extension() == extension) return type;
  }
  return {};
}

std::string content_of(const fs::directory_entry& file) {
  std::string bytes(file.file_size(), '\0');
  if (!std::ifstream{file.path(), std::ios::binary}.read(bytes.data(), std::ssize(bytes))) {
    throw std::invalid_argument{"cannot read " + file.path().string()};
  }
  return bytes;
}

std::string head_of(std::string_view status, const std::string& headers) {
  return "HTTP/1.1 " + std::string{status} + "\r\n" + std::string{common_headers} + headers + "\r\n";
}

std::string body_headers(std::string_view type, std::string_view body) {
  return "Content-Type: " + std::string{type} + "\r\nContent-Length: " + std::to_string(body.size()) + "\r\n";
}

}  // namespace

Response refusal(std::string_view status, std::string_view text) {
  return {head_of(status, body_headers(plain_text, text)), text};
}

Site::Site(const fs::path& root) {
  if (root.empty()) return;
  try {
    if (!fs::is_regular_file(fs::symlink_status(root / "index.html"))) {
      throw std::invalid_argument{"the web root " + root.string() + " has no file index.html"};
    }
    read_folder(root);
  } catch (const fs::filesystem_error& error) {
    throw std::invalid_argument{"cannot read the web root " + root.string() + ": " + error.code().message()};
  }
}

void Site::read_folder(const fs::path& root) {
  const auto too_much = [&root](const std::string& what) {
    return std::invalid_argument{"the web root " + root.string() + " holds more than " + what};
  };
  std::size_t entries = 0;
  std::uintmax_t total = 0;
  for (fs::recursive_directory_iterator entry{root}; entry != fs::recursive_directory_iterator{}; ++entry) {
    if (++entries > max_entries) throw too_much(std::to_string(max_entries) + " files");
    if (entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
      continue;
    }
    fs::path name = entry->path().lexically_relative(root);
    const bool is_compressed = name.extension() == ".gz";
    if (is_compressed) name.replace_extension();
    const std::string_view type = media_type(name);
    if (type.empty() || !fs::is_regular_file(entry->symlink_status())) continue;

    total += entry->file_size();
    if (total > max_bytes) throw too_much(std::to_string(max_bytes >> 20U) + " MiB");
    File file{type, content_of(*entry)};
    file.tag = '"' + std::to_string(std::hash<std::string>{}(file.bytes)) + '"';
    (is_compressed ? compressed_ : plain_)['/' + name.generic_string()] = std::move(file);
  }
}

Response Site::answer(const Request& request) const {
  const auto plain = plain_.find(request.path == "/" ? "/index.html" : request.path);
  if (plain == plain_.end()) return refusal("404 Not Found", "The page has no such file.\n");

  const auto compressed = accepts_gzip(request.accept_encoding) ? compressed_.find(plain->first) : compressed_.end();
  const File& file = compressed != compressed_.end() ? compressed->second : plain->second;
  std::string headers = "Vary: Accept-Encoding\r\nETag: " + file.tag + "\r\n";
  if (request.if_none_match == file.tag) return {head_of("304 Not Modified", headers)};
  if (compressed != compressed_.end()) headers += "Content-Encoding: gzip\r\n";
  return {head_of("200 OK", headers + body_headers(file.type, file.bytes)), file.bytes};
}

}  // namespace netcore::websocket
