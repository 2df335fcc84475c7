backstep_test(physics
    SOURCES resimulation_test.cpp
    SOURCES accuracy_test.cpp collide_test.cpp determinism_test.cpp stability_test.cpp world_test.cpp
    LIBRARIES backstep::physics)
# It replaces operator new, so it is a program of its own.
backstep_test(physics_allocation SOURCES allocation_test.cpp LIBRARIES backstep::physics)
