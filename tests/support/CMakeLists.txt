add_library(backstep_test_support STATIC process.cpp)
target_include_directories(backstep_test_support PUBLIC ..)
target_compile_definitions(backstep_test_support PRIVATE BACKSTEP_PROGRAM_DIR="${PROJECT_BINARY_DIR}/bin")

# It replaces operator new, so the tests that use it are programs of their own.
add_library(backstep_allocation_count OBJECT allocation_count.cpp)
target_include_directories(backstep_allocation_count PUBLIC ..)
