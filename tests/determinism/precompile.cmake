# Given as CMAKE_PROJECT_Backstep_INCLUDE, this shortens the matrix's builds, which mostly parse library headers.
function(backstep_precompile_headers)
    foreach(target backstep_geometry backstep_physics backstep_scene backstep_arena)
        target_precompile_headers(${target} PRIVATE
            <algorithm> <functional> <memory> <optional> <span> <string> <vector> <cereal/cereal.hpp> <backstep/math.hpp>)
    endforeach()
    # The kernels must see no inline function that another file shares: see physics/lanes.hpp.
    file(GLOB kernels "${PROJECT_SOURCE_DIR}/common/physics/solver/kernels_*.cpp")
    set_source_files_properties(${kernels} TARGET_DIRECTORY backstep_physics PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
endfunction()
cmake_language(DEFER CALL backstep_precompile_headers)
