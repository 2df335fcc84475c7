find_package(CLI11 CONFIG REQUIRED)
find_package(spdlog CONFIG REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
pkg_check_modules(backstep_enet REQUIRED IMPORTED_TARGET libenet)

add_library(backstep_runtime STATIC
    admin/admin.cpp admin/admin_codec.cpp admin/admin_json.cpp admin/admin_listener.cpp admin/ban_list.cpp
    admin/socket_folder.cpp admin/tickets.cpp
    output/asset_cache.cpp
    output/desync_text.cpp output/file_claims.cpp output/hash_log.cpp output/key_file.cpp output/output_file.cpp
    output/recording_file.cpp output/rejoin_token.cpp output/report_folder.cpp output/summaries.cpp
    platform/address.cpp platform/files.cpp platform/standard_error.cpp platform/state_folder.cpp
    platform/udp_socket.cpp platform/worker.cpp
    program/build_identity.cpp program/command_line.cpp program/key_values.cpp program/log.cpp program/program.cpp
    program/completions.cpp program/man_page.cpp program/usage.cpp
    session/client.cpp session/client_journal.cpp session/client_options.cpp session/client_session.cpp
    session/lab_game.cpp session/own_recording.cpp session/reconnector.cpp
    session/replay.cpp session/requests.cpp session/server_link.cpp
    transport/connection.cpp transport/first_release.cpp transport/invite.cpp transport/link_conditioner.cpp
    transport/network.cpp transport/reliable_channel.cpp transport/server_finder.cpp)
target_link_libraries(backstep_runtime
    PUBLIC backstep_netcode fmt::fmt
    PRIVATE spdlog::spdlog PkgConfig::backstep_enet ${CMAKE_DL_LIBS}
            $<BUILD_INTERFACE:CLI11::CLI11> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
include(platform/platform.cmake)
set_source_files_properties(program/command_line.cpp PROPERTIES COMPILE_DEFINITIONS BACKSTEP_VERSION="${PROJECT_VERSION}")
# These run once, and their libraries take three times as long to compile with optimization.
set_source_files_properties(admin/admin_json.cpp admin/tickets.cpp program/command_line.cpp output/summaries.cpp platform/files.cpp
                            PROPERTIES COMPILE_OPTIONS -O0)

# The flags that can change arithmetic, without those that name a folder. Base's come last, as they do in a command.
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
separate_arguments(build_flags NATIVE_COMMAND "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}}")
list(FILTER build_flags INCLUDE REGEX "^-[Ofm][-+=,._A-Za-z0-9]*$")
list(FILTER build_flags EXCLUDE REGEX "prefix-map")
list(JOIN build_flags " " build_flags)
set_source_files_properties(program/build_identity.cpp PROPERTIES COMPILE_DEFINITIONS
    "BACKSTEP_BUILD_FLAGS=\"${build_flags} $<JOIN:$<TARGET_PROPERTY:backstep_base,INTERFACE_COMPILE_OPTIONS>, >\"")
