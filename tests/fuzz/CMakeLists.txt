add_library(backstep_fuzz_targets STATIC
    admin_targets.cpp patch_target.cpp
    file_targets.cpp geometry_targets.cpp libfuzzer_entry.cpp messages_target.cpp secure_targets.cpp state_targets.cpp)
target_link_libraries(backstep_fuzz_targets
    PUBLIC backstep_arena backstep_model backstep_runtime backstep_secure_net backstep_view backstep_tally_game)
target_include_directories(backstep_fuzz_targets PRIVATE ..)

backstep_test(fuzz SOURCES targets_test.cpp LIBRARIES backstep_fuzz_targets)
target_compile_definitions(fuzz_tests PRIVATE BACKSTEP_FUZZ_FINDS="${CMAKE_CURRENT_SOURCE_DIR}/finds")

if(BACKSTEP_SANITIZE MATCHES "fuzzer")
    add_executable(fuzzer libfuzzer_entry.cpp)
    target_link_libraries(fuzzer PRIVATE backstep_fuzz_targets)
    target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()
