find_package(CLI11 CONFIG REQUIRED)
find_package(spdlog CONFIG REQUIRED)
find_package(fmt CONFIG REQUIRED)

backstep_library(runtime
    client_options.cpp clock.cpp command_line.cpp hash_log.cpp log.cpp output_file.cpp program.cpp stop_signal.cpp)
target_link_libraries(backstep_runtime PUBLIC backstep::base fmt::fmt PRIVATE CLI11::CLI11 spdlog::spdlog)
set_source_files_properties(command_line.cpp PROPERTIES
    COMPILE_DEFINITIONS BACKSTEP_VERSION="${PROJECT_VERSION}" COMPILE_OPTIONS -O0)
