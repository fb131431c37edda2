if(TARGET netcore::websocket)
  netcore_add_tests(websocket_tests netcore::websocket netcore-server)
endif()
