add_library(backstep_view STATIC
    bodies.cpp corrections.cpp culled_bodies.cpp smoothed_view.cpp tick_channel.cpp tick_pair.cpp)
target_link_libraries(backstep_view PUBLIC backstep_geometry)
