# The comparison with other engines, which tools/bench-peers builds. It is a project of its own, so that nothing
# in the product can come to depend on them.
cmake_minimum_required(VERSION 3.25)
project(BackstepPeers LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(BACKSTEP_PROGRAMS ON)
set(BACKSTEP_CLIENT OFF)
add_subdirectory(../.. backstep EXCLUDE_FROM_ALL)

include_directories(../../common)
find_package(PkgConfig REQUIRED)
pkg_check_modules(BULLET REQUIRED IMPORTED_TARGET bullet)
find_package(Jolt REQUIRED)

# conda-forge's library has neither the debug renderer nor the profiler, though its target claims both.
get_target_property(jolt_definitions Jolt::Jolt INTERFACE_COMPILE_DEFINITIONS)
list(FILTER jolt_definitions EXCLUDE REGEX "JPH_DEBUG_RENDERER|JPH_PROFILE_ENABLED")
set_target_properties(Jolt::Jolt PROPERTIES INTERFACE_COMPILE_DEFINITIONS "${jolt_definitions};JPH_NO_DEBUG")

# A library of its own keeps Jolt's instruction sets away from the other files.
add_library(jolt_engine STATIC jolt_actors.cpp jolt_engine.cpp)
target_link_libraries(jolt_engine PRIVATE backstep_arena backstep_commands Jolt::Jolt)
set_target_properties(jolt_engine PROPERTIES COMPILE_OPTIONS "-Wall;-Wextra")

add_executable(compare main.cpp bullet_engine.cpp)
target_compile_options(compare PRIVATE -Wall -Wextra -Wno-missing-field-initializers)
target_link_libraries(compare PRIVATE backstep_arena backstep_commands jolt_engine PkgConfig::BULLET)
add_dependencies(compare backstep)

add_executable(levels level_files.cpp levels.cpp)
target_compile_options(levels PRIVATE -Wall -Wextra -Wno-missing-field-initializers)
target_link_libraries(levels PRIVATE backstep_scene backstep_commands jolt_engine)
