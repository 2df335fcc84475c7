find_package(nlohmann_json CONFIG REQUIRED)
pkg_check_modules(X11 REQUIRED IMPORTED_TARGET x11)

backstep_test(client
    SOURCES gui_bench.cpp marks_test.cpp overlay_test.cpp panels_test.cpp view_test.cpp
    LIBRARIES backstep::client_screen backstep_test_support)

backstep_test(motion
    SOURCES motion_test.cpp sound_test.cpp viewer.cpp viewer_test.cpp
    LIBRARIES backstep::client_audio backstep_test_match)

# A software renderer takes every core there is.
backstep_test(window
    SOURCES desktop.cpp window_test.cpp
    LIBRARIES backstep::client_screen backstep::inspect backstep_test_support nlohmann_json::nlohmann_json PkgConfig::X11
    PROPERTIES RUN_SERIAL TRUE)
add_dependencies(window_tests backstep-client backstep-server)
