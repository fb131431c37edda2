find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(spdlog REQUIRED)
pkg_check_modules(HTTPLIB REQUIRED IMPORTED_TARGET GLOBAL cpp-httplib)
pkg_check_modules(PROMETHEUS REQUIRED IMPORTED_TARGET GLOBAL prometheus-cpp-core)
pkg_check_modules(TOML REQUIRED IMPORTED_TARGET GLOBAL tomlplusplus)

add_library(server_app STATIC
  agones.cpp config.cpp config_file.cpp event_log.cpp log.cpp metrics.cpp plan.cpp run.cpp serve.cpp settings.cpp)
add_library(netcore::server_app ALIAS server_app)
target_include_directories(server_app PUBLIC include ..)
target_link_libraries(server_app
  PUBLIC netcore::netcore
  PRIVATE netcore_cli nlohmann_json::nlohmann_json spdlog::spdlog Threads::Threads
          PkgConfig::HTTPLIB PkgConfig::PROMETHEUS PkgConfig::TOML)
