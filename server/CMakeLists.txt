add_executable(backstep-server main.cpp)
target_link_libraries(backstep-server PRIVATE backstep::arena backstep::inspect backstep::runtime)
