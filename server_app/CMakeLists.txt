netcore_require(httplib json prometheus spdlog toml)
find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(server_app STATIC ${sources})
add_library(netcore::server_app ALIAS server_app)
target_include_directories(server_app PUBLIC include ..)
target_link_libraries(server_app
  PUBLIC netcore::netcore
  PRIVATE netcore_cli Threads::Threads netcore_deps::httplib netcore_deps::json netcore_deps::prometheus
          netcore_deps::spdlog netcore_deps::toml)
