# backstep_embed(TARGET FUNCTION FILE...) compiles files into a target, and defines
#     std::span<const backstep::BuiltInScene> FUNCTION();
# which lists them in that order. FUNCTION may have a namespace. A .toml file goes by its name without that ending, as
# SceneFormat::built_in wants, and any other by its whole name, as SceneFormat::built_in_files does.
function(backstep_embed target function)
    set(entries "")
    foreach(file IN LISTS ARGN)
        cmake_path(ABSOLUTE_PATH file NORMALIZE)
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
        cmake_path(GET file FILENAME name)
        string(REGEX REPLACE "\\.toml$" "" name "${name}")
        file(READ "${file}" bytes HEX)
        string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
        string(APPEND entries "        {R\"name(${name})name\", \"${bytes}\"sv},\n")
    endforeach()

    string(REGEX MATCH "[^:]+$" short_name "${function}")
    string(REGEX REPLACE ":*[^:]+$" "" space "${function}")
    set(open "")
    set(close "")
    if(space)
        set(open "namespace ${space} {")
        set(close "}")
    endif()
    string(MAKE_C_IDENTIFIER "${target}_${function}" source)
    file(CONFIGURE OUTPUT "${source}.cpp" @ONLY CONTENT [[
#include <backstep/scene_file.hpp>

@open@
std::span<const ::backstep::BuiltInScene> @short_name@() {
    using namespace std::string_view_literals;
    static constexpr ::backstep::BuiltInScene kFiles[]{
@entries@    };
    return kFiles;
}
@close@
]])
    target_sources(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/${source}.cpp")
endfunction()
