find_package(CLI11 CONFIG REQUIRED)
find_package(spdlog CONFIG REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
pkg_check_modules(enet REQUIRED IMPORTED_TARGET libenet)

backstep_library(runtime
    clock.cpp command_line.cpp hash_log.cpp log.cpp output_file.cpp program.cpp stop_signal.cpp worker.cpp
    address.cpp descriptor.cpp enet_host.cpp link_conditioner.cpp network.cpp
    rejoin_token.cpp server_finder.cpp server_link.cpp
    client_journal.cpp client_options.cpp client_session.cpp desync_text.cpp report_folder.cpp
    server_journal.cpp server_session.cpp summaries.cpp)
target_link_libraries(backstep_runtime
    PUBLIC backstep::netcode fmt::fmt
    PRIVATE CLI11::CLI11 spdlog::spdlog nlohmann_json::nlohmann_json PkgConfig::enet)
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_DEFINITIONS BACKSTEP_VERSION="${PROJECT_VERSION}")
# These run once, and their libraries take three times as long to compile with optimization.
set_source_files_properties(command_line.cpp summaries.cpp PROPERTIES COMPILE_OPTIONS -O0)
