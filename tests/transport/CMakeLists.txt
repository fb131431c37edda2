# Some tests play the part of a peer that uses ENet as it comes.
find_package(PkgConfig REQUIRED)
pkg_check_modules(BARE_ENET REQUIRED IMPORTED_TARGET libenet)
netcore_add_tests(transport_tests PkgConfig::BARE_ENET)
