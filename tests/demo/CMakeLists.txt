find_package(nlohmann_json REQUIRED)
netcore_add_tests(demo_tests netcore::testing walk_app walk-demo example-arena netcore-server walk-bots
  nlohmann_json::nlohmann_json)
