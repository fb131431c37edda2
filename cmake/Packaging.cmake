# What `cmake --install` and CPack make. Nothing that is installed names its own place, so it can be moved.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/netcore")
set(libraries netcore netcore_testing)
set(programs "")
foreach(program netcore_c netcore-rendezvous netcore-server walk-bots walk-demo walk-replay)
  if(TARGET ${program})
    list(APPEND programs ${program})
  endif()
endforeach()

set_target_properties(${libraries} PROPERTIES VERSION ${PROJECT_VERSION}
                                              SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
if(BUILD_SHARED_LIBS)
  file(RELATIVE_PATH bin_to_lib "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
  set(here "$<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>")
  set_target_properties(${libraries} ${programs} PROPERTIES INSTALL_RPATH "${here};${here}/${bin_to_lib}")
endif()

install(TARGETS ${libraries} EXPORT netcore INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(TARGETS ${programs})
install(DIRECTORY netcore/include/ netcore/testing/include/ TYPE INCLUDE)
if(TARGET netcore_c)
  install(DIRECTORY bindings/c/include/ TYPE INCLUDE)
endif()
# The overlay must be compiled against a game's own ImGui, so it is installed as source.
install(DIRECTORY netcore/overlay DESTINATION "${package_dir}")
# So is the server program, so that only those who ask for it need the libraries that it uses.
install(DIRECTORY cli server_app DESTINATION "${package_dir}")
install(FILES cmake/Dependencies.cmake cmake/FindImGui.cmake DESTINATION "${package_dir}/modules")
install(DIRECTORY cmake/from_source DESTINATION "${package_dir}/modules")
install(FILES LICENSE README.md README.zh.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

install(EXPORT netcore NAMESPACE netcore:: FILE netcoreTargets.cmake DESTINATION "${package_dir}")
if(TARGET netcore_websocket)
  install(TARGETS netcore_websocket EXPORT netcoreWebSocket)
  install(DIRECTORY netcore/websocket/include/ TYPE INCLUDE)
  install(EXPORT netcoreWebSocket NAMESPACE netcore:: DESTINATION "${package_dir}")
  # The page, if scripts/web has built it.
  install(DIRECTORY build-web/site/ DESTINATION share/netcore-server/web OPTIONAL)
endif()
configure_file(cmake/netcoreConfig.cmake.in netcoreConfig.cmake @ONLY)
write_basic_package_version_file(netcoreConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/netcoreConfig.cmake" "${PROJECT_BINARY_DIR}/netcoreConfigVersion.cmake"
        DESTINATION "${package_dir}")

file(RELATIVE_PATH pc_to_include "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
if(BUILD_SHARED_LIBS)
  set(pc_requires "Requires.private")
else()
  set(pc_requires "Requires")
endif()
configure_file(cmake/netcore.pc.in netcore.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/netcore.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The netcore authors")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libcereal-dev, libenet-dev, libsodium-dev, pkg-config")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
if(TARGET walk-demo)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS fonts-roboto-unhinted)
endif()
include(CPack)
