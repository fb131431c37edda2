netcore_add_tests(world_tests netcore::testing)
