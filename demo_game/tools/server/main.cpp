#include "tools/server/walk_server.hpp"

int main(int argc, char** argv) { return netcore::server_app::run(walk::server_program(), argc, argv); }
