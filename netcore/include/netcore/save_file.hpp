// Saves a small file, such as a seat token or a game's settings, so that no crash or power cut can damage it.
#pragma once

#include <cstdint>
#include <string>

#include "netcore/types.hpp"

namespace netcore {

/// Who may read a file.
enum class Readers : std::uint8_t {
  owner,
  anyone,  ///< As the file that it replaces allowed, or else as the user's defaults do.
};

/// Makes or replaces a file, which at any moment holds all of its old content or all of the new. It returns once the
/// disk has it, which can take longer than a tick. A symbolic link is followed, and the folder must exist. Throws
/// std::system_error, with the path and the cause.
void save_file(const std::string& path, ByteView content, Readers readers = Readers::owner);

/// Makes a folder and any that are missing above it, and waits for the disk. Throws std::system_error.
void make_folders(const std::string& path);

}  // namespace netcore
