# A .pc file for each public target. They find the prefix from their own place.
if(WIN32)
    return()
endif()
set(pc_dir "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
cmake_path(ABSOLUTE_PATH pc_dir BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}" OUTPUT_VARIABLE full_pc_dir)
foreach(folder INCLUDEDIR LIBDIR)
    file(RELATIVE_PATH pc_${folder} "${full_pc_dir}" "${CMAKE_INSTALL_FULL_${folder}}")
endforeach()
set(float_flags ${BACKSTEP_FLOAT_FLAGS})
list(FILTER float_flags EXCLUDE REGEX "^\\$<")  # Any compiler may read the file.
list(JOIN float_flags " " float_flags)

# pc_file(NAME DESCRIPTION REQUIRES LIBRARY...): the libraries go in the order for a linker.
function(pc_file name description requires)
    list(TRANSFORM ARGN PREPEND -l OUTPUT_VARIABLE libraries)
    list(JOIN libraries " " libraries)
    file(CONFIGURE OUTPUT "pkgconfig/${name}.pc" @ONLY CONTENT [[
includedir=${pcfiledir}/@pc_INCLUDEDIR@
libdir=${pcfiledir}/@pc_LIBDIR@
float_flags=@float_flags@ -DBACKSTEP_HAS_FLOAT_FLAGS

Name: @name@
Description: @description@
Version: @PROJECT_VERSION@
Requires: @requires@
Cflags: -I${includedir} -include backstep/detail/float_flags.h
Libs: -L${libdir} @libraries@ -pthread
]])
    install(FILES "${PROJECT_BINARY_DIR}/pkgconfig/${name}.pc" DESTINATION "${pc_dir}" COMPONENT dev)
endfunction()

set(base backstep_geometry backstep_base)
pc_file(backstep-physics "Rigid-body physics that can be rolled back, for C++20" "" backstep_physics ${base})
if(scene_targets)
    pc_file(backstep-scene "Scene files for Backstep's physics" backstep-physics backstep_scene backstep_model backstep_toml)
endif()
if(netcode_targets)
    set(libraries backstep_commands backstep_runtime backstep_netcode backstep_view)
    if(BACKSTEP_SERVER)
        list(PREPEND libraries backstep_server backstep_toml)
    endif()
    pc_file(backstep-netcode "Rollback netcode, for C++20" "fmt spdlog libenet libsodium libzstd ${server_modules}"
            ${libraries} ${base})
endif()
if(client_targets)
    pc_file(backstep-client "Backstep's standard client" "backstep-netcode fontconfig glfw3 imgui openal stb vulkan"
            backstep_client backstep_overlay)
endif()
if(c_targets)
    pc_file(backstep "Rollback netcode with 3D physics, for C" "" backstep)
endif()
