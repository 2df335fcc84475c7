add_library(backstep_c SHARED
    actors.cpp bodies.cpp boundary.cpp client.cpp described_state.cpp game.cpp joints.cpp layout.cpp queries.cpp
    shapes.cpp tickets.cpp world.cpp)
target_link_libraries(backstep_c PRIVATE backstep_physics backstep_commands backstep_server backstep_view)
target_include_directories(backstep_c INTERFACE
    "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/common/include>" "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
target_compile_definitions(backstep_c PRIVATE BACKSTEP_BUILDING_C_API BACKSTEP_VERSION="${PROJECT_VERSION}")
target_compile_options(backstep_c INTERFACE ${BACKSTEP_FLOAT_FLAGS})
# The number goes up only if a program that was built against an earlier header would break.
set_target_properties(backstep_c PROPERTIES OUTPUT_NAME backstep SOVERSION 0 VERSION ${PROJECT_VERSION}
                      LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
if(WIN32)
    set_target_properties(backstep_c PROPERTIES PREFIX "")
else()
    # It is never unloaded, since threads keep pools of pages that its code frees.
    target_link_options(backstep_c PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map" LINKER:-z,nodelete)
    set_target_properties(backstep_c PROPERTIES LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
endif()
