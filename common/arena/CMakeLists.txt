# toml++ is used header-only, so that the game cross-compiles with nothing but a compiler.
find_path(TOMLPLUSPLUS_INCLUDE_DIR toml++/toml.h REQUIRED)

set(scene_entries "")
foreach(scene arena city demolition falling-hinges pile pile10k pyramids sleepy)
    set(path "${CMAKE_CURRENT_SOURCE_DIR}/scenes/${scene}.toml")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${path}")
    file(READ "${path}" text)
    string(APPEND scene_entries "        BuiltInScene{\"${scene}\", R\"toml(${text})toml\"},\n")
endforeach()
configure_file(built_in_scenes.cpp.in built_in_scenes.cpp @ONLY)

backstep_library(arena
    bot.cpp controls.cpp game.cpp insight.cpp load_match.cpp offline_match.cpp placement.cpp player.cpp referee.cpp scene.cpp
    scene_body.cpp scene_file.cpp scene_layout.cpp scene_text.cpp state.cpp sync_test.cpp tactics.cpp
    limit_watch.cpp overlaps.cpp toml_table.cpp view.cpp wording.cpp "${CMAKE_CURRENT_BINARY_DIR}/built_in_scenes.cpp")
target_include_directories(backstep_arena SYSTEM PRIVATE "${TOMLPLUSPLUS_INCLUDE_DIR}")
target_link_libraries(backstep_arena PUBLIC backstep::physics)
