add_library(backstep_physics STATIC
    actors/actor_records.cpp actors/actors.cpp actors/character_edits.cpp actors/character_plan.cpp
    actors/character_step.cpp actors/probe_reach.cpp actors/ragdoll.cpp actors/terrain.cpp
    actors/vehicle_edits.cpp actors/vehicle_plan.cpp actors/vehicle_step.cpp
    collision/box_tree.cpp collision/broad_phase.cpp collision/cast.cpp collision/collide.cpp
    collision/collide_boxes.cpp collision/collide_hull_round.cpp collision/collide_hulls.cpp
    collision/collide_round.cpp collision/contact_finder.cpp collision/crowds.cpp
    collision/narrow_phase.cpp collision/polyhedra_gap.cpp collision/polyhedron.cpp collision/seams.cpp
    composite/clusters.cpp composite/composite_pair.cpp composite/deepest.cpp composite/nearest.cpp
    composite/roller.cpp composite/surface_contacts.cpp composite/triangle_gap.cpp
    convex/collide_convex.cpp convex/epa.cpp convex/gjk.cpp convex/patch.cpp
    shapes/compound.cpp shapes/compound_mesh.cpp shapes/hull.cpp shapes/hull_handle.cpp shapes/hull_index.cpp
    shapes/hull_mass.cpp shapes/hull_mesh.cpp shapes/shape.cpp
    solver/effort.cpp solver/group_extras.cpp solver/group_joints.cpp solver/group_solver.cpp solver/inertia.cpp
    solver/island_groups.cpp solver/joint_lane.cpp solver/joint_solver.cpp solver/joint_tree.cpp
    solver/kernels_scalar.cpp solver/kernels_simd4.cpp solver/slicer.cpp solver/solver.cpp
    step/body_cache.cpp step/contact_writer.cpp step/culler.cpp step/destinations.cpp step/disturbance.cpp
    step/limit_watch.cpp step/resimulator.cpp step/sensing.cpp step/settle.cpp step/stepper.cpp
    step/surroundings.cpp step/sweep.cpp step/workers.cpp
    world/definitions.cpp world/differences.cpp world/edits.cpp world/explosion.cpp world/geometry_store.cpp
    world/hull_store.cpp world/joints.cpp world/motion.cpp world/overlaps.cpp world/queries.cpp
    world/snapshot.cpp world/world.cpp world/world_viewer.cpp)
target_link_libraries(backstep_physics PUBLIC backstep_geometry)

# Only this file may use AVX2; the Stepper calls into it if the processor has that.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    target_sources(backstep_physics PRIVATE solver/kernels_avx2.cpp)
    set_source_files_properties(solver/kernels_avx2.cpp PROPERTIES COMPILE_OPTIONS -mavx2)
endif()
