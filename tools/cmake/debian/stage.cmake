# CPack runs this between installing the components into folders of their own and packing them.
if(NOT CPACK_GENERATOR STREQUAL "DEB")
    return()
endif()
cmake_path(SET source NORMALIZE "${CMAKE_CURRENT_LIST_DIR}/../../..")

function(compress)
    execute_process(COMMAND gzip -9n ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

file(COPY "${source}/server/server.toml" DESTINATION "${CPACK_TEMPORARY_DIRECTORY}/server/etc/backstep"
     NO_SOURCE_PERMISSIONS)

file(READ "${source}/LICENSE" licence)
file(READ "${source}/NOTICES.md" notices)
string(TIMESTAMP date "%a, %d %b %Y %H:%M:%S +0000" UTC)
foreach(component IN LISTS CPACK_COMPONENTS_ALL)
    string(TOUPPER "${component}" upper)
    set(package "${CPACK_DEBIAN_${upper}_PACKAGE_NAME}")
    if(NOT package)
        set(package "backstep-${component}")
    endif()
    set(share "${CPACK_TEMPORARY_DIRECTORY}/${component}/usr/share")
    set(folder "${share}/doc/${package}")
    file(WRITE "${folder}/copyright" "${licence}")
    file(WRITE "${folder}/NOTICES.md" "${notices}")
    file(WRITE "${folder}/changelog" "\
backstep (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium

  * Backstep ${CPACK_PACKAGE_VERSION}. NEWS.gz has the changes and the upgrade steps.

 -- ${CPACK_PACKAGE_CONTACT}  ${date}
")
    file(COPY_FILE "${source}/CHANGELOG.md" "${folder}/NEWS")
    file(GLOB pages "${share}/man/man1/*.1")
    compress("${folder}/changelog" "${folder}/NEWS" ${pages})
endforeach()
