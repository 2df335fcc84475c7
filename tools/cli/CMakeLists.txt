add_executable(backstep main.cpp)
target_link_libraries(backstep PRIVATE backstep::runtime)
