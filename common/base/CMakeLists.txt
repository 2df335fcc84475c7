find_package(glm CONFIG REQUIRED)
find_package(cereal CONFIG REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_path(UTFCPP_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp REQUIRED)

add_library(backstep_base STATIC
    assert.cpp asset.cpp float_mode.cpp hash.cpp page_pool.cpp page_store.cpp text.cpp trig.cpp)
target_include_directories(backstep_base PUBLIC
    "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/common/include>" "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
target_compile_features(backstep_base PUBLIC cxx_std_20)
target_include_directories(backstep_base SYSTEM PRIVATE "${XXHASH_INCLUDE_DIR}" "${UTFCPP_INCLUDE_DIR}")
target_link_libraries(backstep_base PUBLIC glm::glm cereal::cereal Threads::Threads)
target_compile_options(backstep_base PUBLIC ${BACKSTEP_FLOAT_FLAGS})
