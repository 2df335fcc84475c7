enable_language(C)
set(example "${PROJECT_SOURCE_DIR}/tools/games/example-c")
add_subdirectory("${example}" example)

add_executable(sumo-twin sumo_twin.cpp)
target_link_libraries(sumo-twin PRIVATE Backstep::netcode Backstep::physics)
add_executable(bank-server bank_server.cpp)
target_include_directories(bank-server PRIVATE ..)
target_link_libraries(bank-server PRIVATE Backstep::c GTest::gmock)

backstep_test(capi SOURCES boundary_test.cpp game_test.cpp physics_test.cpp
              LIBRARIES Backstep::c Backstep::physics backstep_test_support)
add_dependencies(capi_tests bank-server sumo sumo-server sumo-client sumo-twin)
target_compile_definitions(capi_tests PRIVATE
    EXAMPLE_PROGRAMS="$<TARGET_FILE_DIR:sumo>" EXAMPLE_SOURCES="${example}" LIBRARY="$<TARGET_FILE:backstep_c>"
    HEADER="${PROJECT_SOURCE_DIR}/common/include/backstep.h" $<$<BOOL:${BACKSTEP_SANITIZE}>:SANITIZED>)
