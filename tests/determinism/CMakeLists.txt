backstep_test(determinism SOURCES pins_test.cpp LIBRARIES backstep_probe backstep_test_support)
add_dependencies(determinism_tests backstep-probe)
target_compile_definitions(determinism_tests PRIVATE PIN_FILE="${CMAKE_CURRENT_SOURCE_DIR}/pins.txt")
