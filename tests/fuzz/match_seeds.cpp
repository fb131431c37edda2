// Writes the message fuzzers' first inputs. They are made afresh for each run, so they follow the protocol.

#include <filesystem>
#include <fstream>
#include <iostream>

#include "fuzz/scenes.hpp"

namespace {

void write_seeds(fuzz::End end, const std::filesystem::path& folder) {
  create_directories(folder);
  int number = 0;
  for (const fuzz::Bytes& seed : seeds_for(end)) {
    std::ofstream file{folder / std::to_string(number++), std::ios::binary};
    file.exceptions(std::ios::failbit | std::ios::badbit);
    file.write(reinterpret_cast<const char*>(seed.data()), std::ssize(seed));
  }
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) {
    std::cerr << "usage: match_seeds FOLDER\n";
    return 2;
  }
  const std::filesystem::path folder = argv[1];
  write_seeds(fuzz::End::server, folder / "server_messages");
  write_seeds(fuzz::End::client, folder / "client_messages");
}
