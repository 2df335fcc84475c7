add_executable(backstep-netbench main.cpp rig.cpp)
target_include_directories(backstep-netbench PRIVATE ..)
target_link_libraries(backstep-netbench PRIVATE backstep_arena backstep_runtime)
