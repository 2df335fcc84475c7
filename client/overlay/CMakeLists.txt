pkg_check_modules(backstep_imgui REQUIRED IMPORTED_TARGET imgui)

add_library(backstep_overlay STATIC
    client_panel.cpp diagnoser.cpp field_bits.cpp graph_files.cpp graph_list.cpp graphs.cpp gui.cpp inspector.cpp
    match_log.cpp overlay.cpp panels.cpp plot.cpp sample_log.cpp sidebar.cpp spread_graph.cpp time_axis.cpp widgets.cpp wording.cpp)
target_include_directories(backstep_overlay PRIVATE ..)
target_include_directories(backstep_overlay SYSTEM PRIVATE "${UTFCPP_INCLUDE_DIR}")
target_link_libraries(backstep_overlay PUBLIC Backstep::netcode PkgConfig::backstep_imgui)
