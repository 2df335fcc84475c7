backstep_test(joyride
    SOURCES joyride_test.cpp
    LIBRARIES backstep_joyride backstep_netcode backstep_test_support)
add_dependencies(joyride_tests joyride)

foreach(profile wan bad)
    add_test(NAME Joyride.SurvivesASoakOn_${profile}
             COMMAND joyride soak --profile ${profile} --clients 3 --minutes 1 --report-dir "${CMAKE_CURRENT_BINARY_DIR}")
    set_tests_properties(Joyride.SurvivesASoakOn_${profile} PROPERTIES LABELS joyride)
endforeach()
