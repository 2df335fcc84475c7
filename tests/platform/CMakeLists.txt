# These run on Windows too. They start this program as their child.
add_executable(platform_child child.cpp)
target_link_libraries(platform_child PRIVATE backstep_runtime)

backstep_test(platform SOURCES files_test.cpp process_test.cpp socket_test.cpp tickets_test.cpp LIBRARIES backstep_runtime)
add_dependencies(platform_tests platform_child)
