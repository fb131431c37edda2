# NETCORE_GODOT_HEADERS has the gdextension_interface.h that Godot dumps, and dispatch.inc from tools/declarations.py.
add_library(netcore_godot MODULE native/extension.c)
target_include_directories(netcore_godot SYSTEM PRIVATE "${NETCORE_GODOT_HEADERS}")
target_link_libraries(netcore_godot PRIVATE netcore_c_objects)
target_compile_features(netcore_godot PRIVATE c_std_11)
target_compile_options(netcore_godot PRIVATE -Wall -Wextra -Wconversion
                                             $<$<BOOL:${NETCORE_WARNINGS_AS_ERRORS}>:-Werror>)
netcore_export_only(netcore_godot netcore_godot_entry)
