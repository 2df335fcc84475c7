# A library, because tools/peers measures other engines by the same method.
add_library(backstep_benchmark STATIC benchmark.cpp)
target_include_directories(backstep_benchmark PUBLIC . ../../common)
target_link_libraries(backstep_benchmark PUBLIC backstep_arena backstep_runtime)

add_executable(backstep bench_command.cpp check_command.cpp main.cpp run_command.cpp)
target_link_libraries(backstep PRIVATE backstep_arena backstep_benchmark Backstep::netcode)
