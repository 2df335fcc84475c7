add_library(backstep_commands STATIC
    admin_command.cpp
    bench_command.cpp benchmark.cpp bot_command.cpp check_command.cpp commands_main.cpp discover_command.cpp
    explain_command.cpp offline_options.cpp replay_command.cpp replay_export.cpp run_command.cpp soak_command.cpp
    synctest_command.cpp ticket_command.cpp trace.cpp
    isolation/experiments.cpp isolation/foreign_machine.cpp isolation/step_process.cpp
    isolation/step_protocol.cpp isolation/step_server.cpp)
target_link_libraries(backstep_commands PUBLIC backstep_runtime)
