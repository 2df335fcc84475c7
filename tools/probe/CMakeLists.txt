set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS workshop.toml)
file(READ workshop.toml workshop_text)
file(CONFIGURE OUTPUT workshop.inc CONTENT "R\"toml(@workshop_text@)toml\"\n" @ONLY)

add_library(backstep_probe STATIC pinned_runs.cpp pins.cpp)
target_include_directories(backstep_probe PUBLIC .. PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(backstep_probe PUBLIC backstep_arena)

add_executable(backstep-probe main.cpp kernel_tap.cpp)
target_link_libraries(backstep-probe PRIVATE backstep_probe)
# The physics' references to these two tables go to kernel_tap.cpp.
target_link_options(backstep-probe PRIVATE
    LINKER:--wrap=_ZN8backstep7physics13kSimd4KernelsE LINKER:--wrap=_ZN8backstep7physics12kAvx2KernelsE)
