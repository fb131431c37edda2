#include <sodium.h>

#include "netcore/text.hpp"

namespace netcore {

std::string to_hex(ByteView bytes) {
  std::string text(2 * bytes.size() + 1, '\0');
  sodium_bin2hex(text.data(), text.size(), reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
  text.pop_back();
  return text;
}

std::optional<Bytes> from_hex(std::string_view text) {
  Bytes bytes(text.size() / 2);
  if (bytes.empty()) return text.empty() ? std::optional{bytes} : std::nullopt;  // libsodium takes no null pointer
  auto* out = reinterpret_cast<unsigned char*>(bytes.data());
  if (sodium_hex2bin(out, bytes.size(), text.data(), text.size(), nullptr, nullptr, nullptr) != 0) return std::nullopt;
  return bytes;
}

}  // namespace netcore
