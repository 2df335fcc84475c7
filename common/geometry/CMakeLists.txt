add_library(backstep_geometry STATIC
    bounds_tree.cpp height_grid.cpp mesh_data.cpp surface.cpp texture.cpp triangle_leaves.cpp weld.cpp)
target_link_libraries(backstep_geometry PUBLIC backstep_base)
