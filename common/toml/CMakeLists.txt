# toml++ is used header-only, so that the game cross-compiles with nothing but a compiler.
find_path(TOMLPLUSPLUS_INCLUDE_DIR toml++/toml.h REQUIRED)

add_library(backstep_toml STATIC table.cpp text.cpp wording.cpp)
target_include_directories(backstep_toml SYSTEM PRIVATE "${TOMLPLUSPLUS_INCLUDE_DIR}")
target_link_libraries(backstep_toml PUBLIC backstep_base)
