# A library, because tools/peers measures other engines by the same method.
backstep_library(benchmark benchmark.cpp)
target_include_directories(backstep_benchmark PUBLIC .)
target_link_libraries(backstep_benchmark PUBLIC backstep::arena backstep::runtime)

add_executable(backstep
    main.cpp bench_command.cpp check_command.cpp discover_command.cpp soak_command.cpp
    bot_command.cpp explain_command.cpp offline_options.cpp run_command.cpp synctest_command.cpp trace.cpp)
target_link_libraries(backstep PRIVATE backstep::arena backstep::benchmark backstep::runtime)
target_sources(backstep PRIVATE replay_command.cpp replay_export.cpp)
