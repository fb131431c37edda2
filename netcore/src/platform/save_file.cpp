#include "netcore/save_file.hpp"

#include <filesystem>
#include <system_error>
#include <vector>

#include "platform/file.hpp"

namespace netcore {
namespace {

using platform::File;
using platform::Readers;

// Two programs may save one file at once, so each takes a name that is free.
File create_draft(const std::string& path, Readers readers, std::string& draft_path) {
  for (int number = 1;; ++number) {
    draft_path = path + ".new" + std::to_string(number);
    try {
      return {draft_path, File::Access::create, readers};
    } catch (const std::system_error& error) {
      if (error.code() != std::errc::file_exists) throw;
    }
  }
}

void replace_file(const std::filesystem::path& path, ByteView content, Readers readers) {
  namespace fs = std::filesystem;
  const fs::file_status old = fs::status(path);
  if (fs::exists(old) && !fs::is_regular_file(old)) {
    File{path.string(), File::Access::edit}.write_at(0, content);  // a device must not be renamed over
    return;
  }

  std::string draft_path;
  const File draft = create_draft(path.string(), readers, draft_path);
  try {
    if (fs::exists(old) && readers == Readers::anyone) fs::permissions(draft_path, old.permissions());
    draft.write_at(0, content);
    draft.sync();
    platform::rename(draft_path, path.string());
  } catch (const std::system_error&) {
    std::error_code ignored;
    fs::remove(draft_path, ignored);
    throw;
  }
  platform::sync(path.parent_path().string());
}

}  // namespace

void save_file(const std::string& path, ByteView content) { platform::save_file(path, content, Readers::owner); }

void platform::save_file(const std::string& path, ByteView content, Readers readers) {
  try {
    const std::filesystem::path full = platform::absolute_path(path);
    replace_file(platform::is_network_share(path) ? full : std::filesystem::weakly_canonical(full), content, readers);
  } catch (const std::system_error& error) {
    throw std::system_error{error.code(), "cannot write " + path};
  }
}

void make_folders(const std::string& path) {
  namespace fs = std::filesystem;
  try {
    std::vector<fs::path> parents;
    for (fs::path folder = platform::absolute_path(path); !fs::exists(folder); folder = folder.parent_path()) {
      // A drive that is not there is its own parent.
      if (!folder.has_relative_path()) throw std::system_error{make_error_code(std::errc::no_such_file_or_directory)};
      parents.push_back(folder.parent_path());
    }
    fs::create_directories(path);
    for (const fs::path& parent : parents) platform::sync(parent.string());
  } catch (const std::system_error& error) {
    throw std::system_error{error.code(), "cannot make the folder " + path};
  }
}

}  // namespace netcore
