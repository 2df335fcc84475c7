find_package(CLI11 CONFIG REQUIRED)
find_package(spdlog CONFIG REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
pkg_check_modules(enet REQUIRED IMPORTED_TARGET libenet)

backstep_library(runtime
    build_identity.cpp clock.cpp command_line.cpp log.cpp program.cpp stop_signal.cpp worker.cpp
    hash_log.cpp output_file.cpp recording_file.cpp
    address.cpp descriptor.cpp enet_host.cpp link_conditioner.cpp network.cpp
    lasting_connection.cpp rejoin_token.cpp server_finder.cpp server_link.cpp
    client_journal.cpp client_options.cpp client_session.cpp desync_text.cpp report_folder.cpp
    server_journal.cpp server_session.cpp summaries.cpp)
target_link_libraries(backstep_runtime
    PUBLIC backstep::netcode fmt::fmt
    PRIVATE CLI11::CLI11 spdlog::spdlog nlohmann_json::nlohmann_json PkgConfig::enet)
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_DEFINITIONS BACKSTEP_VERSION="${PROJECT_VERSION}")
# These run once, and their libraries take three times as long to compile with optimization.
set_source_files_properties(command_line.cpp summaries.cpp PROPERTIES COMPILE_OPTIONS -O0)

# The flags that can change arithmetic, without those that name a folder. Base's come last, as they do in a command.
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
separate_arguments(build_flags NATIVE_COMMAND "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}}")
list(FILTER build_flags INCLUDE REGEX "^-[Ofm][-+=,._A-Za-z0-9]*$")
list(FILTER build_flags EXCLUDE REGEX "prefix-map")
list(JOIN build_flags " " build_flags)
set_source_files_properties(build_identity.cpp PROPERTIES COMPILE_DEFINITIONS
    "BACKSTEP_BUILD_FLAGS=\"${build_flags} $<JOIN:$<TARGET_PROPERTY:backstep_base,INTERFACE_COMPILE_OPTIONS>, >\"")
