add_executable(backstep
    main.cpp bot_command.cpp explain_command.cpp offline_options.cpp run_command.cpp synctest_command.cpp trace.cpp)
target_link_libraries(backstep PRIVATE backstep::arena backstep::runtime)
