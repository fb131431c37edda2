#include "record/key_file.hpp"

#include <charconv>
#include <sstream>
#include <stdexcept>
#include <string>

#include "platform/file.hpp"
#include "wire/hex.hpp"

namespace netcore::detail {
namespace {

using platform::File;

constexpr std::string_view title = "netcore-server-key";
constexpr int key_format = 1;
constexpr std::size_t longest_file = 4096;

// Operators copy this file about, so a byte order mark, line ends and letter case do not matter.
std::string read_clean_text(const std::string& path) {
  std::string text;
  for (const std::byte byte : File{path, File::Access::read}.read_start(longest_file)) {
    const auto letter = static_cast<char>(byte);
    text += letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  }
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  return text.starts_with(byte_order_mark) ? text.substr(byte_order_mark.size()) : text;
}

SecretKey read_key(const std::string& path) {
  const std::string damaged = path + " holds no server key; restore it, or remove it to make a new one";
  std::istringstream words{read_clean_text(path)};
  std::string first_word;
  int version = 0;
  std::string figures;
  words >> first_word >> version >> figures;
  if (first_word == title && version > key_format) {
    throw std::runtime_error{path + " is of a newer version: it has key format " + std::to_string(version)};
  }

  SecretKey key{};
  if (first_word != title || version != key_format || figures.size() != 2 * key.size()) {
    throw std::runtime_error{damaged};
  }
  for (std::size_t index = 0; index < key.size(); ++index) {
    const char* pair = &figures[2 * index];
    if (std::from_chars(pair, pair + 2, key[index], 16).ptr != pair + 2) throw std::runtime_error{damaged};
  }
  return key;
}

// By way of another name, so that a crash leaves a whole key or none.
void write_key(const std::string& path, const SecretKey& key) {
  const std::string figures = in_hex(std::as_bytes(std::span{key}));
  const std::string text = std::string{title} + ' ' + std::to_string(key_format) + '\n' + figures + '\n';

  const std::string draft = path + ".new";
  std::filesystem::remove(draft);
  const File file{draft, File::Access::create_private};
  file.write_at(0, std::as_bytes(std::span{text}));
  file.sync();
  std::filesystem::rename(draft, path);
}

}  // namespace

SecretKey load_or_make_key(const std::filesystem::path& path, const std::function<SecretKey()>& make) {
  if (!std::filesystem::exists(path)) write_key(path.string(), make());
  return read_key(path.string());
}

}  // namespace netcore::detail
