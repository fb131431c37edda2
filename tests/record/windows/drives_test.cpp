#include <gmock/gmock.h>

#include <filesystem>

#include "netcore/save_file.hpp"

namespace record_test {
namespace {

TEST(Drives, OneThatIsNotThereIsAnError) {
  std::string drive = "E:\\";
  for (std::error_code unreadable; std::filesystem::exists(drive, unreadable) || unreadable;) ++drive[0];
  EXPECT_THAT([&] { netcore::make_folders(drive + "data"); },
              testing::ThrowsMessage<std::system_error>(testing::HasSubstr("cannot make the folder " + drive)));
}

}  // namespace
}  // namespace record_test
