netcore_add_tests(server_tests netcore::testing)
