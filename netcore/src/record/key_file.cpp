#include "record/key_file.hpp"

#include <algorithm>
#include <array>
#include <locale>
#include <sstream>
#include <stdexcept>

#include "netcore/save_file.hpp"
#include "netcore/serialize.hpp"
#include "netcore/text.hpp"
#include "platform/file.hpp"

namespace netcore::detail {
namespace {

constexpr std::string_view key_title = "netcore-server-key";
constexpr int key_format = 1;

std::string read_key_text(const std::string& path) {
  std::array<std::byte, 4096> buffer{};
  try {
    return decode_text(platform::File{path, platform::File::Access::read}.read_at(0, buffer));
  } catch (const std::invalid_argument& error) {
    throw DecodeError{path + ": " + error.what()};
  }
}

}  // namespace

SecretKey read_key_file(const std::string& path) {
  std::istringstream words{read_key_text(path)};
  std::string title;
  int version = 0;
  std::string digits;
  words >> title >> version >> digits;
  for (char& letter : title) letter = std::tolower(letter, std::locale::classic());
  if (title == key_title && version > key_format) {
    throw DecodeError{path + " is of a newer version: it has key format " + std::to_string(version)};
  }

  SecretKey key{};
  const std::optional<Bytes> bytes = from_hex(digits);
  if (title != key_title || version != key_format || !bytes || bytes->size() != key.size()) {
    throw DecodeError{path + " holds no server key; restore it, or remove it to make a new one"};
  }
  std::ranges::copy(*bytes, std::as_writable_bytes(std::span{key}).begin());
  return key;
}

void write_key_file(const std::string& path, const SecretKey& key) {
  const std::string text =
      std::string{key_title} + ' ' + std::to_string(key_format) + '\n' + to_hex(std::as_bytes(std::span{key})) + '\n';
  save_file(path, std::as_bytes(std::span{text}));
}

}  // namespace netcore::detail
