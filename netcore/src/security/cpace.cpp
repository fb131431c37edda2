#include "security/cpace.hpp"

#include <sodium.h>

#include <algorithm>
#include <initializer_list>
#include <stdexcept>
#include <string_view>

#include "security/crypto.hpp"
#include "transport/raw_bytes.hpp"

namespace netcore::cpace {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t hash_block_size = 128;

// The draft's lv_cat: each part after its length in LEB128.
Bytes with_lengths(std::initializer_list<ByteView> parts) {
  Bytes joined;
  for (const ByteView part : parts) {
    std::size_t length = part.size();
    for (; length >= 128; length /= 128) joined.push_back(static_cast<std::byte>(length % 128 + 128));
    joined.push_back(static_cast<std::byte>(length));
    joined.insert(joined.end(), part.begin(), part.end());
  }
  return joined;
}

SessionKey sha512(std::initializer_list<ByteView> parts) {
  crypto_hash_sha512_state state;
  crypto_hash_sha512_init(&state);
  for (const ByteView part : parts) crypto_hash_sha512_update(&state, raw(part), part.size());
  SessionKey hash{};
  crypto_hash_sha512_final(&state, hash.data());
  return hash;
}

PasswordShare generator_for(const Context& context) {
  const ByteView domain = view_of("CPaceRistretto255"sv);
  const std::size_t used = with_lengths({domain, context.password}).size() + 1;
  const Bytes padding(hash_block_size - std::min(used, hash_block_size));
  const SessionKey hash = sha512({with_lengths({domain, context.password, padding, context.channel, context.session})});
  PasswordShare generator{};
  crypto_core_ristretto255_from_hash(generator.data(), hash.data());
  return generator;
}

SecretKey random_scalar() {
  start_sodium();
  SecretKey scalar{};
  crypto_core_ristretto255_scalar_random(scalar.data());
  return scalar;
}

// Each role has associated data of its own, so a tag cannot be reflected back at its sender.
Bytes message_of(Role role, const PasswordShare& share) {
  return with_lengths({view_of(share), view_of(role == Role::initiator ? "ADa"sv : "ADb"sv)});
}

PasswordTag tag_of(const SessionKey& mac_key, ByteView message) {
  crypto_auth_hmacsha512256_state state;
  crypto_auth_hmacsha512256_init(&state, mac_key.data(), mac_key.size());
  crypto_auth_hmacsha512256_update(&state, raw(message), message.size());
  PasswordTag tag{};
  crypto_auth_hmacsha512256_final(&state, tag.data());
  return tag;
}

}  // namespace

bool Outcome::is_confirmed_by(const PasswordTag& tag) const { return same_secret(view_of(theirs), view_of(tag)); }

Party::Party(Role role, const Context& context) : Party{role, context, random_scalar()} {}

Party::Party(Role role, const Context& context, const SecretKey& scalar)
    : role_{role}, session_(context.session.begin(), context.session.end()), scalar_{scalar} {
  if (crypto_scalarmult_ristretto255(share_.data(), scalar.data(), generator_for(context).data()) != 0) {
    throw std::runtime_error{"the password exchange could not start"};
  }
}

std::optional<Outcome> Party::finish(const PasswordShare& other) const {
  Secret shared;
  if (crypto_scalarmult_ristretto255(shared.bytes.data(), scalar_.bytes.data(), other.data()) != 0) return std::nullopt;

  const bool initiates = role_ == Role::initiator;
  const Bytes first = message_of(Role::initiator, initiates ? share_ : other);
  const Bytes second = message_of(Role::responder, initiates ? other : share_);
  const SessionKey key =
      sha512({with_lengths({view_of("CPaceRistretto255_ISK"sv), session_, view_of(shared.bytes)}), first, second});
  const SessionKey mac_key = sha512({view_of("CPaceMac"sv), session_, view_of(key)});
  return Outcome{key, tag_of(mac_key, initiates ? first : second), tag_of(mac_key, initiates ? second : first)};
}

}  // namespace netcore::cpace
