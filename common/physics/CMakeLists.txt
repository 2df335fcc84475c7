add_library(backstep_physics STATIC
    body_cache.cpp box_tree.cpp broad_phase.cpp cast.cpp collide.cpp collide_boxes.cpp collide_hull_round.cpp
    collide_hulls.cpp collide_round.cpp contact_finder.cpp contact_writer.cpp definitions.cpp disturbance.cpp
    group_solver.cpp hull.cpp hull_handle.cpp hull_mass.cpp hull_mesh.cpp hull_store.cpp inertia.cpp island_groups.cpp
    joint_solver.cpp kernels_scalar.cpp kernels_simd4.cpp narrow_phase.cpp polyhedron.cpp queries.cpp resimulator.cpp
    settle.cpp shape.cpp snapshot.cpp solver.cpp stepper.cpp surroundings.cpp workers.cpp world.cpp)
target_link_libraries(backstep_physics PUBLIC backstep_base)

# Only this file may use AVX2; the Stepper calls into it if the processor has that.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    target_sources(backstep_physics PRIVATE kernels_avx2.cpp)
    set_source_files_properties(kernels_avx2.cpp PROPERTIES COMPILE_OPTIONS -mavx2)
endif()
