cmake_minimum_required(VERSION 3.25)
project(Sumo LANGUAGES C)

if(NOT TARGET Backstep::c)
    find_package(Backstep 0.1 REQUIRED COMPONENTS c)
endif()

add_library(sumo_rules STATIC sumo.c)
target_link_libraries(sumo_rules PUBLIC Backstep::c)

add_executable(sumo commands.c)
add_executable(sumo-server server.c)
add_executable(sumo-client client.c)
foreach(program sumo sumo-server sumo-client)
    target_link_libraries(${program} PRIVATE sumo_rules)
endforeach()
