backstep_test(runtime SOURCES runtime_test.cpp LIBRARIES backstep::runtime backstep_test_support)
