netcore_add_tests(capacity_tests netcore::testing walk_rules netcore-server)
