add_library(backstep_scene STATIC
    actor_keys.cpp body_keys.cpp floor.cpp joint_keys.cpp layout.cpp reader.cpp scene_file.cpp shape_keys.cpp)
target_link_libraries(backstep_scene PUBLIC backstep_physics backstep_model backstep_toml)
