backstep_test(rules SOURCES rules_test.cpp LIBRARIES Backstep::netcode Backstep::physics)
