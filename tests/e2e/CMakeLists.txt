find_package(nlohmann_json CONFIG REQUIRED)

# These play in real time, so they get the machine to themselves.
backstep_test(e2e
    SOURCES admin_test.cpp bad_input_test.cpp endings_test.cpp hostile_network_test.cpp level_test.cpp lobby_test.cpp
            matches_test.cpp password_test.cpp play_test.cpp record_test.cpp service_test.cpp
    LIBRARIES backstep_arena backstep_runtime backstep_test_support nlohmann_json::nlohmann_json
    PROPERTIES RUN_SERIAL TRUE)
add_dependencies(e2e_tests backstep backstep-server)

add_test(NAME Lan.AClientFindsTheServerByBroadcastAndPlaysThroughLoss
         COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/lan.sh" "${PROJECT_BINARY_DIR}/bin")
set_tests_properties(Lan.AClientFindsTheServerByBroadcastAndPlaysThroughLoss
                     PROPERTIES LABELS e2e RUN_SERIAL TRUE SKIP_RETURN_CODE 77)
if(BACKSTEP_SANITIZE)
    # Instrumented, these take minutes to optimize, and the programs that they start do the work.
    target_compile_options(e2e_tests PRIVATE -O0)
endif()
