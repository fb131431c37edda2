# Some tests play the part of a peer that uses ENet as it comes.
netcore_require(enet)
netcore_add_tests(transport_tests netcore_deps::enet)
