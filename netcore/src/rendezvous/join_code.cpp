#include "rendezvous/join_code.hpp"

#include <cctype>
#include <cstring>
#include <locale>
#include <stdexcept>

#include "netcore/rendezvous.hpp"
#include "netcore/serialize.hpp"
#include "netcore/text.hpp"
#include "transport/raw_bytes.hpp"

namespace netcore {
namespace detail {
namespace {

// Crockford's base 32, which has no letters that look like digits.
constexpr std::string_view code_alphabet = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
constexpr std::size_t code_length = 10;
constexpr unsigned bits_per_letter = 5;

Bytes certified_part(const HostCertificate& certificate) {
  Bytes bytes = to_bytes(certificate.term);
  for (const ByteView part : {view_of(std::string_view{"netcore host"}), view_of(certificate.server_key)}) {
    bytes.insert(bytes.end(), part.begin(), part.end());
  }
  return bytes;
}

// Chat programs and phones put in no-break spaces and long dashes.
std::size_t separator_size(std::string_view text) {
  for (const std::string_view separator :
       {" ", "-", "\t", "\r", "\n", "\u00A0", "\u2011", "\u2013", "\u2014", "\u3000"}) {
    if (text.starts_with(separator)) return separator.size();
  }
  return 0;
}

}  // namespace

std::string to_string(JoinCode code) {
  std::string text;
  for (std::size_t place = code_length; place-- > 0;) {
    text += code_alphabet[(static_cast<std::uint64_t>(code) >> (place * bits_per_letter)) % code_alphabet.size()];
  }
  return text.insert(code_length / 2, "-");
}

JoinCode read_join_code(std::string_view typed) {
  const auto refuse = [typed](const std::string& why) {
    return std::invalid_argument{in_quotes(shortened(typed, 64)) + " is no join code: " + why};
  };
  std::uint64_t value = 0;
  std::size_t letters = 0;
  for (std::string_view rest = typed; !rest.empty();) {
    const std::size_t skipped = separator_size(rest);
    if (skipped == 0) {
      auto letter = static_cast<char>(std::toupper(static_cast<unsigned char>(rest.front())));
      if (letter == 'O') letter = '0';
      if (letter == 'I' || letter == 'L') letter = '1';
      const std::size_t digit = code_alphabet.find(letter);
      if (digit == std::string_view::npos) throw refuse("a code has only digits, and letters other than U");
      value = value << bits_per_letter | digit;
      ++letters;
    }
    rest.remove_prefix(std::max<std::size_t>(skipped, 1));
  }
  if (letters != code_length) throw refuse("a code has 10 letters and digits, not " + std::to_string(letters));
  return JoinCode{value};
}

bool means_any_game(std::string_view typed) {
  std::string letters;
  for (const char letter : typed) {
    if (letter != ' ' && letter != '\t') letters += std::tolower(letter, std::locale::classic());
  }
  return letters == any_game;
}

JoinCode HostCertificate::code() const {
  std::uint64_t value = 0;
  std::memcpy(&value, secure_hash(view_of(signer)).data(), sizeof value);
  return JoinCode{value >> (64 - code_length * bits_per_letter)};
}

bool HostCertificate::is_genuine() const { return is_signed_by(signer, certified_part(*this), signature); }

HostCertificate CodeOwnership::certify(const PublicKey& server_key) const {
  HostCertificate certificate{signer_of(seed), server_key, term};
  certificate.signature = sign(seed, certified_part(certificate));
  return certificate;
}

}  // namespace detail

std::string parse_join_code(std::string_view typed) {
  return detail::means_any_game(typed) ? std::string{any_game} : detail::to_string(detail::read_join_code(typed));
}

}  // namespace netcore
