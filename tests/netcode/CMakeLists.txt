backstep_test(netcode
    SOURCES tally_game.cpp virtual_match.cpp match_test.cpp repair_test.cpp wire_test.cpp
    LIBRARIES backstep::netcode backstep::arena)
backstep_test(netcode_allocation
    SOURCES allocation_test.cpp
    LIBRARIES backstep::netcode backstep::arena backstep_allocation_count)
