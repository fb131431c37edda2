find_package(CLI11 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(NETCORE_UTF8PROC REQUIRED IMPORTED_TARGET GLOBAL libutf8proc)

add_library(netcore_cli STATIC command_line.cpp file.cpp password.cpp program.cpp text.cpp)
target_include_directories(netcore_cli PUBLIC ..)
target_compile_definitions(netcore_cli PRIVATE NETCORE_VERSION="${netcore_VERSION}")
target_link_libraries(netcore_cli PUBLIC netcore::netcore CLI11::CLI11 PRIVATE PkgConfig::NETCORE_UTF8PROC)
