#include "netcore/text.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <stdexcept>

namespace netcore {
namespace {

using namespace std::string_view_literals;

std::string decoded(std::string_view file) { return decode_text(std::as_bytes(std::span{file})); }

// Spelt as numbers, because compilers rightly warn of these characters in source.
std::string utf8(std::initializer_list<char32_t> codes) {
  const std::u8string text = std::filesystem::path{std::u32string{codes}}.u8string();
  return {text.begin(), text.end()};
}

TEST(PrintableText, NothingCanReorderALineOrHideInIt) {
  for (const char32_t code : {0xadU, 0x61cU, 0x200bU, 0x200eU, 0x200fU, 0x202aU, 0x202bU, 0x202cU, 0x202dU, 0x202eU,
                              0x2060U, 0x2066U, 0x2067U, 0x2068U, 0x2069U, 0x3164U, 0xfeffU, 0xfff9U, 0xe0041U}) {
    EXPECT_FALSE(is_printable(utf8({'a', code, 'b'}))) << std::uint32_t{code};
  }
  EXPECT_EQ(printable(utf8({'a', 0x202e, 'b'})), "a\\xe2\\x80\\xaeb");
  EXPECT_FALSE(is_printable(utf8({0x1f3f4, 0xe0067, 0xe0062}))) << "a flag's tags must end";
}

TEST(PrintableText, RealNamesAreKept) {
  const std::string persian = utf8({0x639, 0x644, 0x6cc, 0x200c, 0x631, 0x636, 0x627});
  const std::string family = utf8({0x1f469, 0x200d, 0x1f467, 0x2764, 0xfe0f});
  const std::string scotland = utf8({0x1f3f4, 0xe0067, 0xe0062, 0xe0073, 0xe0063, 0xe0074, 0xe007f});
  for (const std::string& name : {persian, family, scotland, utf8({0x1f3f4, 'a'}), utf8({'e', 0x301}),
                                  std::string{"שרה"}, std::string{"श्री"}, std::string{"김민준"}}) {
    EXPECT_EQ(printable(name), name);
  }
}

TEST(TextFile, LosesOnlyItsByteOrderMark) {
  EXPECT_EQ(decoded("\xef\xbb\xbf矿\r\n"), "矿\r\n");
  EXPECT_EQ(decoded(""), "");
}

TEST(TextFile, AnotherEncodingIsNamed) {
  using ::testing::HasSubstr;
  using ::testing::ThrowsMessage;
  EXPECT_EQ(decoded("\xff\xfeh\0/\0/\0\x2d\x4e\x3d\xd8\0\xde"sv), "h//中😀");
  EXPECT_EQ(decoded("\xfe\xff\0h\x4e\x2d"sv), "h中");
  for (const std::string_view bad : {"h\0i\0"sv, "\xff\xfeh"sv, "\xff\xfe\0\xdeh\0"sv, "\xff\xfe\x3d\xd8h\0"sv,
                                     "\xff\xfeh\0\x3d\xd8"sv, "\xff\xfe\0\0h\0\0\0"sv}) {
    EXPECT_THAT([&] { decoded(bad); }, ThrowsMessage<std::invalid_argument>(HasSubstr("UTF-")));
  }
  for (const std::string_view text : {"a\ncaf\xe9"sv, "a\n\xed\xa0\x80"sv, "a\n\xc0\xaf"sv, "a\n\xe7\x9f"sv}) {
    EXPECT_THAT([&] { decoded(text); }, ThrowsMessage<std::invalid_argument>(HasSubstr("line 2 is not UTF-8")));
  }
}

TEST(Hex, ReadsWhatItWritesInEitherCaseAndNothingElse) {
  const Bytes bytes{std::byte{0x00}, std::byte{0xab}, std::byte{0xff}};
  EXPECT_EQ(to_hex(bytes), "00abff");
  EXPECT_EQ(from_hex("00aBFf"), bytes);
  EXPECT_EQ(from_hex(to_hex({})), Bytes{});
  for (const char* bad : {"0", "00a", "0g", "00 ab", "0x00", "00ab\n\n"}) EXPECT_EQ(from_hex(bad), std::nullopt) << bad;
}

}  // namespace
}  // namespace netcore
