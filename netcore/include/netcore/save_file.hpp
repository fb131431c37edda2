// Saves a small file, such as a seat token or a game's settings, so that no crash or power cut can damage it.
#pragma once

#include <string>

#include "netcore/types.hpp"

namespace netcore {

/// Makes or replaces a file, which at any moment holds all of its old content or all of the new. It returns once the
/// disk has it, which can take longer than a tick. Only its owner can read it. A symbolic link is followed, and the
/// folder must exist. Throws std::system_error, with the path and the cause.
void save_file(const std::string& path, ByteView content);

/// Makes a folder and any that are missing above it, and waits for the disk. Throws std::system_error.
void make_folders(const std::string& path);

}  // namespace netcore
