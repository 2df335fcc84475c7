backstep_library(physics definitions.cpp shape.cpp snapshot.cpp world.cpp)
target_link_libraries(backstep_physics PUBLIC backstep::base)
