# Compiles each shader to SPIR-V and embeds it: "shaders.hpp" declares NAME.vert as shaders::NAME_vert.
set(shaders
    cut_out.frag cut_out_shadow.frag cut_out_shadow.vert model.frag model.vert
    backdrop.frag backdrop.vert clear.vert flat.frag flat.vert ghost.frag ghost.vert glass.frag
    ground.frag ground.vert mark.frag mark.vert round.frag round.vert shadow.vert streak.frag streak.vert zone.frag
    land.vert occluder.vert occlusion.frag occlusion.vert stand.frag stand.vert water.frag water.vert)
# Every shader depends on all of these: the dependency files of glslc break on a space in a path.
set(includes instance.glsl lit.glsl lit_vertex.glsl model.glsl scene.glsl)
find_program(GLSLC glslc REQUIRED)

set(header "#pragma once\n#include <cstdint>\nnamespace backstep::client::shaders {\n")
foreach(shader IN LISTS shaders)
    set(output "${CMAKE_CURRENT_BINARY_DIR}/${shader}.inc")
    # Without -O, which drops unused inputs and so makes the validation layers warn about the shared layout.
    add_custom_command(OUTPUT "${output}"
        COMMAND "${GLSLC}" -Werror -mfmt=c -o "${output}" "${CMAKE_CURRENT_SOURCE_DIR}/${shader}"
        DEPENDS "${shader}" ${includes} COMMENT "Compiling shader ${shader}" VERBATIM)
    list(APPEND outputs "${output}")
    string(MAKE_C_IDENTIFIER "${shader}" name)
    string(APPEND header "inline constexpr std::uint32_t ${name}[] =\n#include \"${shader}.inc\"\n;\n")
endforeach()
file(CONFIGURE OUTPUT shaders.hpp CONTENT "${header}}\n")

add_library(backstep_shaders INTERFACE ${outputs})
target_include_directories(backstep_shaders SYSTEM INTERFACE "${CMAKE_CURRENT_BINARY_DIR}")
