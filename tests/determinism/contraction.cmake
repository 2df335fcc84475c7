# Given as CMAKE_PROJECT_INCLUDE, this spoils a build: it lets the compiler fuse multiplications with additions.
# tools/determinism-matrix makes such a build to show that its checks can fail.
cmake_language(DEFER CALL target_compile_options backstep_base PUBLIC -ffp-contract=fast -mfma)
