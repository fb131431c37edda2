find_package(PkgConfig REQUIRED)
find_package(cereal REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(NETCORE_SODIUM REQUIRED IMPORTED_TARGET libsodium)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
add_library(netcore ${sources})
add_library(netcore::netcore ALIAS netcore)
target_compile_features(netcore PUBLIC cxx_std_20)
target_include_directories(netcore PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>" PRIVATE src)
target_link_libraries(netcore PUBLIC cereal::cereal PRIVATE PkgConfig::NETCORE_SODIUM Threads::Threads)
include(Enet)

# So that it also links into a game that is an engine's plug-in. The flag keeps that from costing any inlining.
set_target_properties(netcore PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_options(netcore PRIVATE -fno-semantic-interposition)
