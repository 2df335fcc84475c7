# The three libraries are compiled here, under private names, so that a game may link its own copies of them.
find_path(TINYGLTF_INCLUDE_DIR tiny_gltf.h REQUIRED)
find_path(TINYOBJLOADER_INCLUDE_DIR tiny_obj_loader.h REQUIRED)
find_path(STB_INCLUDE_DIR stb/stb_image.h REQUIRED)

add_library(backstep_model STATIC
    file.cpp gltf.cpp gltf_accessor.cpp gltf_library.cpp gltf_meshes.cpp image.cpp model.cpp obj.cpp polygon.cpp)
target_include_directories(backstep_model SYSTEM PRIVATE
    "${TINYGLTF_INCLUDE_DIR}" "${TINYOBJLOADER_INCLUDE_DIR}" "${STB_INCLUDE_DIR}")
target_compile_definitions(backstep_model PRIVATE tinygltf=backstep_tinygltf tinyobj=backstep_tinyobj
    TINYGLTF_NO_EXTERNAL_IMAGE TINYGLTF_NO_FS TINYGLTF_NO_STB_IMAGE TINYGLTF_NO_STB_IMAGE_WRITE)
set_source_files_properties(gltf_library.cpp PROPERTIES COMPILE_OPTIONS -O1)
target_link_libraries(backstep_model PUBLIC backstep_geometry backstep_toml)
