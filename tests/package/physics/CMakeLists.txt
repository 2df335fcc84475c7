# A project that wants the physics alone, and asks for the flags that would ruin it.
cmake_minimum_required(VERSION 3.25)
project(PhysicsUser LANGUAGES CXX)

if(BACKSTEP_SOURCE)
    set(BACKSTEP_NETWORK OFF)
    add_subdirectory("${BACKSTEP_SOURCE}" backstep)
else()
    find_package(Backstep 0.1 REQUIRED COMPONENTS physics)
endif()

add_compile_definitions(ANOTHER_PROJECT)
add_executable(plain main.cpp)
target_link_libraries(plain PRIVATE Backstep::physics)

add_library(plug_in SHARED main.cpp)
target_link_libraries(plug_in PRIVATE Backstep::physics)

add_executable(reckless main.cpp)
target_compile_options(reckless PRIVATE -Ofast -march=native -ffp-contract=fast)
target_link_libraries(reckless PRIVATE Backstep::physics)
