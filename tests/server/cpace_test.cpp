// The figures are the test vectors of draft-irtf-cfrg-cpace for ristretto255 and SHA-512.
#include "security/cpace.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "netcore/text.hpp"
#include "transport/raw_bytes.hpp"

namespace {

using namespace netcore;
using cpace::Party;
using cpace::Role;

std::array<std::uint8_t, 32> element(std::string_view hex) {
  std::array<std::uint8_t, 32> result{};
  std::ranges::copy(from_hex(hex).value(), std::as_writable_bytes(std::span{result}).begin());
  return result;
}

class Cpace : public ::testing::Test {
 protected:
  std::string password = "Password";
  Bytes channel = from_hex("6f630b425f726573706f6e6465720b415f696e69746961746f72").value();
  Bytes session = from_hex("7e4b4791d6a8ef019b936c79fb7f2c57").value();
  cpace::Context context{view_of(password), channel, session};
  Party a{Role::initiator, context, element("da3d23700a9e5699258aef94dc060dfda5ebb61f02a5ea77fad53f4ff0976d08")};
  Party b{Role::responder, context, element("d2316b454718c35362d83d69df6320f38578ed5984651435e2949762d900b80d")};
};

TEST_F(Cpace, GivesTheSharesAndTheKeyOfTheDraft) {
  EXPECT_EQ(to_hex(view_of(a.share())), "d40fb265a7abeaee7939d91a585fe59f7053f982c296ec413c624c669308f87a");
  EXPECT_EQ(to_hex(view_of(b.share())), "08bcf6e9777a9c313a3db6daa510f2d398403319c2341bd506a92e672eb7e307");
  const std::string key =
      "4c5469a16b2364c4b944ebc1a79e51d1674ad47db26e8718154f59faebfaa52d"
      "8346f30aa58377117eb20d527f2cbc5c76381f7fd372e89df8239f87f2e02ed1";
  EXPECT_EQ(to_hex(view_of(a.finish(b.share()).value().key)), key);
  EXPECT_EQ(to_hex(view_of(b.finish(a.share()).value().key)), key);
}

TEST_F(Cpace, RefusesTheInvalidSharesOfTheDraft) {
  EXPECT_FALSE(a.finish(element("2b3c6b8c4f3800e7aef6864025b4ed79bd599117e427c41bd47d93d654b4a51c")));
  EXPECT_FALSE(a.finish({}));
}

TEST_F(Cpace, TagsConfirmOnlyTheSamePasswordInTheSameSessionFromTheOtherRole) {
  const auto confirms = [this](const Party& other) {
    return a.finish(other.share())->is_confirmed_by(other.finish(a.share())->ours);
  };
  EXPECT_TRUE(confirms(b));
  EXPECT_FALSE(confirms(a));
  EXPECT_FALSE(confirms({Role::responder, {view_of(password).first(7), channel, session}}));
  EXPECT_FALSE(confirms({Role::responder, {view_of(password), session, session}}));
  EXPECT_FALSE(confirms({Role::responder, {view_of(password), channel, channel}}));
}

}  // namespace
