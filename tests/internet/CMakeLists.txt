netcore_add_tests(internet_tests netcore-rendezvous netcore-server walk-bots)
