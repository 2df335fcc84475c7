pkg_check_modules(backstep_microhttpd REQUIRED IMPORTED_TARGET libmicrohttpd)

add_library(backstep_server STATIC
    admin_desk.cpp ban_file.cpp config_file.cpp match_recordings.cpp match_rotation.cpp metrics_server.cpp
    metrics_text.cpp options.cpp password.cpp peers.cpp scene_list.cpp server_journal.cpp server_log.cpp
    server_main.cpp server_session.cpp)
target_link_libraries(backstep_server PRIVATE backstep_runtime backstep_toml PkgConfig::backstep_microhttpd)
