netcore_require(enet httplib json)
netcore_add_tests(server_app_tests
  server_app walk_rules arena_rules netcore_deps::enet netcore_deps::httplib netcore_deps::json
  example-arena-server netcore-server walk-bots walk-replay)
