netcore_add_tests(capacity_tests netcore::testing server_app netcore-server)
