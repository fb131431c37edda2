find_package(PkgConfig REQUIRED)
find_package(nlohmann_json REQUIRED)
pkg_check_modules(ENET REQUIRED IMPORTED_TARGET libenet)
netcore_add_tests(server_app_tests
  server_app walk_rules arena_rules nlohmann_json::nlohmann_json PkgConfig::ENET PkgConfig::HTTPLIB
  example-arena-server netcore-server walk-bots)
