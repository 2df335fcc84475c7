backstep_test(physics
    SOURCES misuse_test.cpp resimulation_test.cpp
            accuracy_test.cpp caches_test.cpp collide_test.cpp determinism_test.cpp hard_cases_test.cpp stability_test.cpp world_test.cpp
    LIBRARIES backstep_physics)
backstep_test(physics_allocation SOURCES allocation_test.cpp LIBRARIES backstep_physics backstep_allocation_count)
backstep_test(physics_shapes
    SOURCES compound_test.cpp hull_test.cpp hull_world_test.cpp query_test.cpp surface_test.cpp
    LIBRARIES backstep_physics)
backstep_test(physics_gameplay
    SOURCES body_test.cpp character_test.cpp joint_test.cpp shape_query_test.cpp vehicle_test.cpp
    LIBRARIES backstep_physics)
