add_executable(arena_resume resume.cpp)
target_include_directories(arena_resume PRIVATE ..)
target_link_libraries(arena_resume PRIVATE backstep_arena)

backstep_test(arena
    SOURCES actor_scene_test.cpp commands_test.cpp rules_test.cpp scene_test.cpp state_test.cpp
    LIBRARIES backstep_arena backstep_netcode backstep_test_support)
add_dependencies(arena_tests arena_resume backstep)
target_compile_definitions(arena_tests PRIVATE ARENA_RESUME_PROGRAM="$<TARGET_FILE:arena_resume>")

add_test(NAME Park.IsWhatItsScriptMakes COMMAND "${PROJECT_SOURCE_DIR}/tools/make-park" --check)
