# Flags that make arithmetic identical on every platform. They are a usage requirement of backstep::base,
# because GLM's inline functions are compiled by whoever includes them.
# g++ 12 fuses multiply-adds in its vectorizer in spite of -ffp-contract=off, hence the other two.
set(BACKSTEP_FLOAT_FLAGS -ffp-contract=off -fno-tree-vectorize -fno-math-errno)
if(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
    list(APPEND BACKSTEP_FLOAT_FLAGS -fno-slp-vectorize)
endif()
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    list(APPEND BACKSTEP_FLOAT_FLAGS -mno-fma)
endif()

add_compile_options(-Wall -Wextra -Wconversion -Wsign-conversion -Wshadow -Wno-missing-field-initializers)
if(BACKSTEP_WERROR)
    add_compile_options(-Werror)
endif()
if(BACKSTEP_SANITIZE)
    add_compile_options(-fsanitize=${BACKSTEP_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${BACKSTEP_SANITIZE})
endif()

# backstep_library(NAME SOURCES...) defines the static library backstep::NAME.
function(backstep_library name)
    add_library(backstep_${name} STATIC ${ARGN})
    add_library(backstep::${name} ALIAS backstep_${name})
endfunction()
