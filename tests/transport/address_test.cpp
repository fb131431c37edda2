// Addresses as people type them.
#include <gmock/gmock.h>

#include "lan.hpp"

namespace netcore::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Addresses, ReadAsPeopleTypeThem) {
  EXPECT_EQ(resolve(" 10.0.0.1\r\n"), (Address{0x0a000001, default_port}));
  EXPECT_EQ(resolve("0.0.0.0", 65535), (Address{0, 65535}));
  EXPECT_EQ(resolve("localhost:0"), any_loopback_port);
  for (const auto& [typed, shown] : {std::pair{"192.168.1.255:80", "192.168.1.255:80"},
                                     {"[::1]:80", "[::1]:80"},
                                     {"[::1]", "[::1]:7777"},
                                     {"::", "[::]:7777"},
                                     {"2001:DB8:0:0:0:0:0:1", "[2001:db8::1]:7777"},
                                     {"[fe80::1%lo]:9", "[fe80::1%lo]:9"},
                                     {"[::ffff:10.0.0.1]:9", "10.0.0.1:9"}}) {
    EXPECT_EQ(to_string(resolve(typed)), shown);
    EXPECT_EQ(resolve(shown), resolve(typed));
  }
}

TEST(Addresses, OtherTextIsRefusedBeforeAnyLookUpWithAnExample) {
  for (const std::string text :
       {"",      ":7",         "1.2.3",           "1.2.3.4.5",    "1..3.4",       "256.1.1.1", "010.0.0.1",
        "7777",  "localhost:", "localhost:65536", "localhost:-1", "localhost:7x", "a b",       "udp://localhost",
        "[::1",  "[::1]7777",  "[::1]:",          "[]",           ":::",          "1:2:3",     "::1]:7",
        "[::g]", "1.2.3.4:5:6"}) {
    EXPECT_THAT([&] { resolve(text); },
                ThrowsMessage<std::invalid_argument>(
                    AllOf(HasSubstr('"' + text + "\" is not an address"), HasSubstr("192.0.2.1:7777"))));
  }
  EXPECT_THROW(resolve(std::string(254, 'a')), std::invalid_argument);
  EXPECT_THROW(resolve(std::string{"localhost\0.evil", 15}), std::invalid_argument);
}

TEST_F(Lan, AnUnknownHostIsNamedWithAnExample) {
  EXPECT_THAT([] { resolve("nobody.invalid:7"); },
              ThrowsMessage<std::runtime_error>(
                  AllOf(HasSubstr("cannot find the host \"nobody.invalid\""), HasSubstr("example.org:7777"))));
}

TEST(Addresses, KnowLoopbackAndTheWildcardInBothFamilies) {
  for (const char* text : {"127.0.1.1", "::1", "::ffff:127.0.0.1"}) EXPECT_TRUE(resolve(text).is_loopback()) << text;
  for (const char* text : {"128.0.0.1", "::", "::2", "7f00::1"}) EXPECT_FALSE(resolve(text).is_loopback()) << text;
  for (const char* text : {"0.0.0.0", "::"}) EXPECT_TRUE(resolve(text).is_any()) << text;
  for (const char* text : {"0.0.0.1", "::1"}) EXPECT_FALSE(resolve(text).is_any()) << text;
}

TEST(Addresses, AnOriginIsAnIpv4AddressOrAnIpv6Subnet) {
  const auto same = [](const char* a, const char* b) { return origin_of(resolve(a)) == origin_of(resolve(b)); };
  EXPECT_TRUE(same("10.0.0.1:1", "10.0.0.1:2"));
  EXPECT_FALSE(same("10.0.0.1", "10.0.0.2"));
  EXPECT_TRUE(same("2001:db8:0:1::1", "2001:db8:0:1:ffff::2"));
  EXPECT_FALSE(same("2001:db8:0:1::1", "2001:db8:0:2::1"));
  EXPECT_FALSE(same("10.0.0.1", "0:0:a00:1::"));
}

}  // namespace
}  // namespace netcore::test
