add_library(backstep_tally_game STATIC tally_game.cpp)
target_include_directories(backstep_tally_game PUBLIC .)
target_link_libraries(backstep_tally_game PUBLIC backstep_netcode)

add_library(backstep_test_match STATIC test_match.cpp)
target_link_libraries(backstep_test_match PUBLIC backstep_tally_game GTest::gmock)

backstep_test(netcode
    SOURCES admission_test.cpp command_test.cpp delivery_test.cpp discovery_test.cpp download_test.cpp evening_test.cpp
            match_test.cpp patch_test.cpp plain_recording_test.cpp player_test.cpp repair_test.cpp
            scenario_test.cpp soak_test.cpp ticket_test.cpp wire_test.cpp
    LIBRARIES backstep_arena backstep_test_match)
backstep_test(netcode_allocation
    SOURCES allocation_test.cpp
    LIBRARIES backstep_netcode backstep_arena backstep_allocation_count)
