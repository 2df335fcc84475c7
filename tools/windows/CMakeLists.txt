# Builds the compiled libraries that Backstep needs on Windows, as static ones, and installs them where the toolchain
# file finds them. SOURCES holds the folders of sources.txt.
cmake_minimum_required(VERSION 3.25)
project(BackstepWindowsLibraries LANGUAGES C CXX)
include(ExternalProject)

set(ENET_SOURCE "${SOURCES}/enet" CACHE PATH "ENet's source folder")

# describe(NAME LIBS CFLAGS) installs NAME.pc.
function(describe name libs cflags)
    file(CONFIGURE OUTPUT ${name}.pc @ONLY CONTENT [[
prefix=${pcfiledir}/../..
Name: @name@
Description: @name@ for Backstep
Version: 0
Libs: -L${prefix}/lib @libs@
Cflags: @cflags@
]])
    install(FILES "${PROJECT_BINARY_DIR}/${name}.pc" DESTINATION lib/pkgconfig)
endfunction()

# install_host_headers(FOLDER HEADER): a folder of the host's headers, which must not bring its C library along.
function(install_host_headers folder header)
    find_path(${folder}_parent ${folder}/${header} REQUIRED NO_CMAKE_FIND_ROOT_PATH PATHS /usr/include)
    install(DIRECTORY "${${folder}_parent}/${folder}" TYPE INCLUDE)
    set(${folder}_headers "${${folder}_parent}/${folder}" PARENT_SCOPE)
endfunction()

# Those that build themselves.

set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
set(FMT_INSTALL ON)
add_subdirectory("${SOURCES}/fmt" fmt)
set(SPDLOG_INSTALL ON)
set(SPDLOG_FMT_EXTERNAL ON)
add_subdirectory("${SOURCES}/spdlog" spdlog)
add_subdirectory("${SOURCES}/googletest" googletest)

foreach(part DOCS EXAMPLES TESTS)
    set(GLFW_BUILD_${part} OFF CACHE BOOL "")
endforeach()
add_subdirectory("${SOURCES}/glfw" glfw)

foreach(part BUILD_PROGRAMS BUILD_SHARED LEGACY_SUPPORT MULTITHREAD_SUPPORT)
    set(ZSTD_${part} OFF CACHE BOOL "")
endforeach()
add_subdirectory("${SOURCES}/zstd/build/cmake" zstd)

ExternalProject_Add(microhttpd SOURCE_DIR "${SOURCES}/microhttpd" LOG_CONFIGURE ON LOG_BUILD ON LOG_OUTPUT_ON_FAILURE ON
    CONFIGURE_COMMAND <SOURCE_DIR>/configure --host=x86_64-w64-mingw32 "CC=${CMAKE_C_COMPILER}" CFLAGS=-O2
        --disable-shared --disable-https --disable-doc --disable-examples --disable-curl --disable-postprocessor
        --disable-bauth --disable-dauth --disable-httpupgrade
    BUILD_COMMAND make -C src/microhttpd libmicrohttpd.la CPPFLAGS=-Ddllexport=  # or backstep.dll would export it
    INSTALL_COMMAND "")
ExternalProject_Get_Property(microhttpd BINARY_DIR)
install(FILES "${BINARY_DIR}/src/microhttpd/.libs/libmicrohttpd.a" TYPE LIB)
install(FILES "${SOURCES}/microhttpd/src/include/microhttpd.h" TYPE INCLUDE)
describe(libmicrohttpd "-lmicrohttpd -lws2_32" [[-I${prefix}/include]])

# Those that come without a build for CMake.

set(folder "${SOURCES}/sodium/src/libsodium")
file(GLOB_RECURSE files "${folder}/*.c")
add_library(sodium STATIC ${files})
configure_file("${SOURCES}/sodium/builds/msvc/version.h" sodium-version/version.h COPYONLY)
target_include_directories(sodium PRIVATE "${folder}/include/sodium" "${PROJECT_BINARY_DIR}/sodium-version")
target_compile_definitions(sodium PRIVATE CONFIGURED=1 SODIUM_STATIC NATIVE_LITTLE_ENDIAN HAVE_TI_MODE HAVE_INLINE_ASM)
target_compile_options(sodium PRIVATE -fno-strict-aliasing -fno-strict-overflow -w)
install(DIRECTORY "${folder}/include/" TYPE INCLUDE FILES_MATCHING PATTERN *.h)
install(FILES "${PROJECT_BINARY_DIR}/sodium-version/version.h" DESTINATION include/sodium)
describe(libsodium -lsodium [[-I${prefix}/include -DSODIUM_STATIC]])

# ENet's sockets are Backstep's own: see platform/win32/enet_pipe.cpp.
find_path(enet_headers enet.h REQUIRED NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH
          PATHS "${ENET_SOURCE}/include/enet" "${ENET_SOURCE}/enet")
find_file(enet_win32 enet/win32.h REQUIRED NO_CMAKE_FIND_ROOT_PATH HINTS "${enet_headers}/.." PATHS /usr/include)
file(COPY "${enet_headers}" DESTINATION enet-include)
file(COPY "${enet_win32}" DESTINATION enet-include/enet)
set(files callbacks.c host.c list.c packet.c peer.c protocol.c)
list(TRANSFORM files PREPEND "${ENET_SOURCE}/")
add_library(enet STATIC ${files})
target_include_directories(enet PRIVATE "${PROJECT_BINARY_DIR}/enet-include")
install(DIRECTORY "${PROJECT_BINARY_DIR}/enet-include/" TYPE INCLUDE)
describe(libenet "-lenet -lws2_32" [[-I${prefix}/include]])

install_host_headers(stb stb_image.h)
install_host_headers(vulkan vulkan.h)
install_host_headers(vk_video vulkan_video_codecs_common.h)
install_host_headers(AL al.h)
file(COPY "${stb_headers}" "${vulkan_headers}" "${vk_video_headers}" DESTINATION host-include)

add_library(stb STATIC)
foreach(part image image_write rect_pack truetype)
    string(TOUPPER ${part} macro)
    file(CONFIGURE OUTPUT stb_${part}.c CONTENT "#define STB_${macro}_IMPLEMENTATION\n#include <stb/stb_${part}.h>\n")
    target_sources(stb PRIVATE "${PROJECT_BINARY_DIR}/stb_${part}.c")
endforeach()
target_include_directories(stb PRIVATE "${PROJECT_BINARY_DIR}/host-include")
describe(stb -lstb [[-I${prefix}/include/stb]])

# Debian takes the copies of stb out of Dear ImGui's source, and its -dev package has headers in their place.
set(folder "${SOURCES}/imgui")
find_path(imstb imstb_truetype.h REQUIRED NO_CMAKE_FIND_ROOT_PATH PATHS /usr/include/imgui)
foreach(part rectpack textedit truetype)
    configure_file("${imstb}/imstb_${part}.h" imstb/imstb_${part}.h COPYONLY)
endforeach()
file(GLOB files "${folder}/*.cpp")
add_library(imgui STATIC ${files} "${folder}/backends/imgui_impl_glfw.cpp" "${folder}/backends/imgui_impl_vulkan.cpp")
target_include_directories(imgui PRIVATE "${folder}" "${PROJECT_BINARY_DIR}/imstb" "${PROJECT_BINARY_DIR}/host-include"
                           "${PROJECT_BINARY_DIR}/host-include/stb")
target_compile_definitions(imgui PRIVATE GLFW_INCLUDE_NONE)
target_link_libraries(imgui PRIVATE glfw)
install(DIRECTORY "${folder}/" DESTINATION include/imgui FILES_MATCHING PATTERN im*.h PATTERN examples EXCLUDE)
describe(imgui "-limgui -limm32" [[-I${prefix}/include/imgui]])

install(TARGETS sodium enet stb imgui)

# A graphics driver brings vulkan-1.dll. OpenAL is loaded at run time: see platform/win32/audio_library.cpp.

file(READ "${vulkan_headers}/vulkan_core.h" header)
string(REGEX MATCHALL "VKAPI_CALL vk[A-Za-z0-9]+" functions "${header}")
list(TRANSFORM functions REPLACE "VKAPI_CALL " "")
list(JOIN functions "\n" functions)
file(CONFIGURE OUTPUT vulkan-1.def CONTENT "LIBRARY vulkan-1.dll\nEXPORTS\n${functions}\n")
add_custom_command(OUTPUT libvulkan-1.a DEPENDS "${PROJECT_BINARY_DIR}/vulkan-1.def"
                   COMMAND "${CMAKE_DLLTOOL}" --input-def vulkan-1.def --output-lib libvulkan-1.a)
add_custom_target(vulkan ALL DEPENDS libvulkan-1.a)
install(FILES "${PROJECT_BINARY_DIR}/libvulkan-1.a" TYPE LIB)
describe(vulkan -lvulkan-1 [[-I${prefix}/include]])
describe(openal "" [[-I${prefix}/include -DAL_LIBTYPE_STATIC]])
