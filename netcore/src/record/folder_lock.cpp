#include "record/folder_lock.hpp"

#include <filesystem>
#include <stdexcept>

#include "netcore/save_file.hpp"

namespace netcore::detail {
namespace {

platform::File open_folder(const std::string& dir) {
  make_folders(dir);
  return {dir, platform::File::Access::read};
}

}  // namespace

FolderLock::FolderLock(const std::string& dir)
    : folder_{open_folder(dir)},
      file_{(std::filesystem::path{dir} / "lock").string(), platform::File::Access::overwrite} {
  if (!folder_.try_lock() || !file_.try_lock()) {
    throw std::runtime_error{"the data folder " + dir + " is in use by another server"};
  }
}

}  // namespace netcore::detail
