// Writes the fuzzers' first inputs. They are made afresh for each run, so they follow the protocol.

#include <filesystem>
#include <fstream>
#include <iostream>

#include "fuzz/scenes.hpp"
#include "netcore/memory_network.hpp"
#include "netcore/server.hpp"
#include "rules/walk.hpp"
#include "support/programs.hpp"

namespace {

void write_seeds(const std::vector<fuzz::Bytes>& seeds, const std::filesystem::path& folder) {
  create_directories(folder);
  int number = 0;
  for (const fuzz::Bytes& seed : seeds) {
    std::ofstream file{folder / std::to_string(number++), std::ios::binary};
    file.exceptions(std::ios::failbit | std::ios::badbit);
    file.write(reinterpret_cast<const char*>(seed.data()), std::ssize(seed));
  }
}

std::vector<fuzz::Bytes> stored_files() {
  netcore::Server server{{.seed = 1}, netcore::MemoryNetwork{}.listen({1, 1})};
  server.host(walk::Walk{});
  std::vector<fuzz::Bytes> files{server.open_room<walk::Walk>("main").save()};
  for (const std::string name : {"data/server.key", "bots.seats", "settings.conf"}) {
    const std::string text = test_support::read_file(test_support::source_file("tests/release/samples/1.0/" + name));
    const netcore::ByteView bytes = std::as_bytes(std::span{text});
    files.emplace_back(bytes.begin(), bytes.end());
  }
  return files;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) {
    std::cerr << "usage: match_seeds FOLDER\n";
    return 2;
  }
  const std::filesystem::path folder = argv[1];
  write_seeds(fuzz::seeds_for(fuzz::End::server), folder / "server_messages");
  write_seeds(fuzz::seeds_for(fuzz::End::client), folder / "client_messages");
  write_seeds(stored_files(), folder / "stored_files");
}
