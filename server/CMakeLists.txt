find_package(nlohmann_json CONFIG REQUIRED)
pkg_check_modules(backstep_microhttpd REQUIRED IMPORTED_TARGET libmicrohttpd)

add_library(backstep_server STATIC
    admin_desk.cpp ban_file.cpp config_file.cpp core_config.cpp
    fleet/fleet_link.cpp fleet/fleet_match.cpp fleet/sidecar.cpp
    match_recordings.cpp match_rotation.cpp metrics_server.cpp
    metrics_text.cpp options.cpp password.cpp peers.cpp scene_list.cpp server_journal.cpp server_log.cpp
    server_main.cpp server_session.cpp "${BACKSTEP_PLATFORM_DIR}/http.cpp")
set_source_files_properties(fleet/sidecar.cpp PROPERTIES COMPILE_OPTIONS -O0)  # as in common/runtime
target_include_directories(backstep_server PRIVATE .)
target_link_libraries(backstep_server PRIVATE backstep_runtime backstep_toml PkgConfig::backstep_microhttpd
                                              $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
if(WIN32)
    target_link_libraries(backstep_server PRIVATE winhttp)
else()
    pkg_check_modules(backstep_curl REQUIRED IMPORTED_TARGET libcurl)
    target_link_libraries(backstep_server PRIVATE PkgConfig::backstep_curl)
endif()
