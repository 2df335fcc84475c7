find_package(nlohmann_json CONFIG REQUIRED)
pkg_check_modules(X11 REQUIRED IMPORTED_TARGET x11)
pkg_check_modules(DEVICES REQUIRED IMPORTED_TARGET openal stb vulkan)

# The client's private headers, and Arena as the game that it shows.
add_library(backstep_client_inside INTERFACE)
target_include_directories(backstep_client_inside INTERFACE ../../client)
target_link_libraries(backstep_client_inside INTERFACE
    backstep_arena_client PkgConfig::DEVICES)

backstep_test(client
    SOURCES draw_list_test.cpp visual_effects_test.cpp gui_bench.cpp marks_test.cpp menu_test.cpp overlay_test.cpp
            panels_test.cpp preferences_test.cpp public_client_test.cpp view_test.cpp
            couch_test.cpp match_screens_test.cpp messenger_test.cpp hud_test.cpp key_map_test.cpp replay_bar_test.cpp
    LIBRARIES backstep_client_inside backstep_test_support nlohmann_json::nlohmann_json)
target_compile_definitions(client_tests PRIVATE GLFW_INCLUDE_NONE)
add_dependencies(client_tests backstep-server)

backstep_test(motion
    SOURCES motion_test.cpp next_match_test.cpp sound_test.cpp viewer.cpp viewer_test.cpp
    LIBRARIES backstep_client_inside backstep_test_match)

# A software renderer takes every core there is.
backstep_test(window
    SOURCES desktop.cpp window_test.cpp
    LIBRARIES backstep_client_inside backstep_test_support nlohmann_json::nlohmann_json PkgConfig::X11
    PROPERTIES RUN_SERIAL TRUE)
add_dependencies(window_tests backstep-client backstep-server)

# A program of its own, since only a process without threads can make a user namespace.
backstep_test(lobby
    SOURCES desktop.cpp devices_test.cpp lobby_test.cpp
    LIBRARIES backstep_client_inside backstep_test_support nlohmann_json::nlohmann_json PkgConfig::X11
    PROPERTIES RUN_SERIAL TRUE)
add_library(fake_devices MODULE fake_devices.cpp)
target_link_libraries(fake_devices PRIVATE ${CMAKE_DL_LIBS})
# LD_PRELOAD cannot hold a path with a space, so the library goes by its name.
target_compile_definitions(lobby_tests PRIVATE FAKE_DEVICES_LIBRARY="$<TARGET_FILE_NAME:fake_devices>"
                                               FAKE_DEVICES_FOLDER="$<TARGET_FILE_DIR:fake_devices>")
add_dependencies(lobby_tests backstep-client backstep-server fake_devices)
