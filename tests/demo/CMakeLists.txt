netcore_require(json)
netcore_add_tests(demo_tests netcore::testing walk_app walk-demo example-arena netcore-server walk-bots
  netcore-rendezvous netcore_deps::json)
