pkg_check_modules(microhttpd REQUIRED IMPORTED_TARGET libmicrohttpd)

add_executable(backstep-server config_file.cpp main.cpp metrics_server.cpp options.cpp vitals_text.cpp)
target_link_libraries(backstep-server
    PRIVATE backstep::arena backstep::inspect backstep::runtime PkgConfig::microhttpd)
