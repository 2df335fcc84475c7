find_package(nlohmann_json CONFIG REQUIRED)
pkg_check_modules(backstep_microhttpd REQUIRED IMPORTED_TARGET libmicrohttpd)

# These play in real time, so they get the machine to themselves.
backstep_test(e2e
    SOURCES admin_test.cpp bad_input_test.cpp endings_test.cpp fleet_test.cpp generate_test.cpp
            hostile_network_test.cpp level_test.cpp lobby_test.cpp
            matches_test.cpp password_test.cpp play_test.cpp record_test.cpp service_test.cpp
    LIBRARIES backstep_arena backstep_runtime backstep_server backstep_test_support nlohmann_json::nlohmann_json
              PkgConfig::backstep_microhttpd
    PROPERTIES RUN_SERIAL TRUE)
add_executable(stalling_server stalling_server.cpp)
target_link_libraries(stalling_server PRIVATE backstep_arena Backstep::netcode)
add_dependencies(e2e_tests backstep backstep-server stalling_server)
target_compile_definitions(e2e_tests PRIVATE STALLING_SERVER="$<TARGET_FILE:stalling_server>"
                           DASHBOARD="${PROJECT_SOURCE_DIR}/server/agones/dashboard.json")

add_test(NAME Lan.AClientFindsTheServerByBroadcastAndPlaysThroughLoss
         COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/lan.sh" "${PROJECT_BINARY_DIR}/bin")
set_tests_properties(Lan.AClientFindsTheServerByBroadcastAndPlaysThroughLoss
                     PROPERTIES LABELS e2e RUN_SERIAL TRUE SKIP_RETURN_CODE 77)
if(BACKSTEP_SANITIZE)
    # Instrumented, these take minutes to optimize, and the programs that they start do the work.
    target_compile_options(e2e_tests PRIVATE -O0)
endif()
