# Installs the programs and the manual, and describes the packages. Every destination is relative to the prefix:
# what only a .deb holds, such as the file in /etc, is added by debian/stage.cmake.
if(NOT PROJECT_IS_TOP_LEVEL OR WIN32)
    return()
endif()
include(GNUInstallDirs)

set(share "${CMAKE_INSTALL_DATAROOTDIR}")
set(doc_dir "${share}/doc/backstep")
set(data_dir "${CMAKE_INSTALL_DATADIR}/backstep")

# With its man page and its completions, which it prints itself.
function(install_program program component)
    if(NOT TARGET ${program})
        return()
    endif()
    install(TARGETS ${program} COMPONENT ${component})
    if(CMAKE_CROSSCOMPILING)
        return()
    endif()
    set(formats man bash zsh fish)
    set(files "${CMAKE_INSTALL_MANDIR}/man1/${program}.1" "${share}/bash-completion/completions/${program}"
              "${share}/zsh/vendor-completions/_${program}" "${share}/fish/vendor_completions.d/${program}.fish")
    foreach(format file IN ZIP_LISTS formats files)
        set(made "${PROJECT_BINARY_DIR}/generated/${program}.${format}")
        install(CODE "execute_process(COMMAND [[$<TARGET_FILE:${program}>]] --generate ${format} OUTPUT_FILE [[${made}]]
                                      COMMAND_ERROR_IS_FATAL ANY)" COMPONENT ${component})
        cmake_path(GET file PARENT_PATH folder)
        cmake_path(GET file FILENAME name)
        install(FILES "${made}" DESTINATION "${folder}" RENAME "${name}" COMPONENT ${component})
    endforeach()
endfunction()
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/generated")

install(FILES README.md CHANGELOG.md LICENSE NOTICES.md DESTINATION "${doc_dir}" COMPONENT server)
install(DIRECTORY docs DESTINATION "${doc_dir}" COMPONENT server)
install(DIRECTORY tools/games/arena/scenes server/agones DESTINATION "${data_dir}" COMPONENT server)
install(FILES tools/games/joyride/race.toml DESTINATION "${data_dir}/scenes" COMPONENT server)
foreach(program backstep backstep-server joyride joyride-server)
    install_program(${program} server)
endforeach()
if(TARGET backstep-server)
    install(FILES server/server.toml DESTINATION "${data_dir}" COMPONENT server)
    # systemd looks in lib, whatever the folder for libraries is called.
    install(FILES server/backstep-server.service DESTINATION lib/systemd/system COMPONENT server)
endif()
if(TARGET backstep-client)
    install_program(backstep-client client)
    install_program(joyride-client client)
    install(FILES tools/games/arena/client/backstep-client.desktop tools/games/joyride/joyride-client.desktop
            DESTINATION "${share}/applications" COMPONENT client)
    install(FILES tools/games/arena/client/backstep-client.svg tools/games/joyride/joyride-client.svg
            DESTINATION "${share}/icons/hicolor/scalable/apps" COMPONENT client)
endif()

if(NOT TARGET backstep-server)
    return()  # the packages are built around it
endif()

set(BACKSTEP_MAINTAINER "The Backstep developers <packages@backstep.example>" CACHE STRING
    "Whom the packages name. Debian requires an address")

string(TOLOWER "backstep-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}" CPACK_PACKAGE_FILE_NAME)
set(CPACK_PACKAGE_NAME backstep)
set(CPACK_PACKAGE_CONTACT "${BACKSTEP_MAINTAINER}")
set(CPACK_PACKAGE_VENDOR "The Backstep developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "rollback netcode with 3D physics")
set(CPACK_GENERATOR DEB TGZ)
set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_IGNORE_FILES "/\\.git/" "/\\.cache/" "/build/")
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_LIST_DIR}/debian/stage.cmake")

get_cmake_property(CPACK_COMPONENTS_ALL COMPONENTS)  # or CPack ignores a lone component, and its settings
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION misc)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

set(CPACK_DEBIAN_SERVER_DESCRIPTION "\
The dedicated server, the backstep command, sample scenes and the manual.
It needs no graphics library. Installing it does not start the service.")
set(CPACK_DEBIAN_SERVER_PACKAGE_CONTROL_EXTRA
    conffiles postinst prerm postrm)
list(TRANSFORM CPACK_DEBIAN_SERVER_PACKAGE_CONTROL_EXTRA PREPEND "${CMAKE_CURRENT_LIST_DIR}/debian/")

set(CPACK_DEBIAN_CLIENT_DESCRIPTION "\
The Vulkan clients for Arena, a team ball game, and Joyride, a race, with
graphs of the netcode, a desync inspector and a replay viewer.")
# Its menu hosts a match by starting the backstep-server beside it.
set(CPACK_DEBIAN_CLIENT_PACKAGE_DEPENDS "backstep-server (= ${PROJECT_VERSION}), fonts-dejavu-core")
set(CPACK_DEBIAN_CLIENT_PACKAGE_RECOMMENDS "mesa-vulkan-drivers | vulkan-icd")

set(CPACK_DEBIAN_LIBRARY_PACKAGE_NAME libbackstep0)
set(CPACK_DEBIAN_LIBRARY_DESCRIPTION "\
The shared library behind backstep.h: the physics, the server and the client,
for C and for any language or engine that can call it.")
set(CPACK_DEBIAN_LIBRARY_PACKAGE_SECTION libs)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_LIBRARY_PACKAGE_CONTROL_EXTRA "${CMAKE_CURRENT_LIST_DIR}/debian/triggers")

set(CPACK_DEBIAN_DEV_DESCRIPTION "\
Headers, static libraries, examples, and the files for CMake and pkg-config,
for putting a game of your own on the physics, the netcode or both.")
set(CPACK_DEBIAN_DEV_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_DEV_PACKAGE_SHLIBDEPS OFF)
set(CPACK_DEBIAN_DEV_PACKAGE_DEPENDS "libglm-dev, libcereal-dev, libzstd-dev, libsodium-dev, libenet-dev, \
libspdlog-dev, libfmt-dev, libmicrohttpd-dev, libcurl4-openssl-dev | libcurl-dev, pkgconf")
if(TARGET backstep_c)
    string(APPEND CPACK_DEBIAN_DEV_PACKAGE_DEPENDS ", libbackstep0 (= ${PROJECT_VERSION})")
endif()
set(CPACK_DEBIAN_DEV_PACKAGE_RECOMMENDS "libimgui-dev, libstb-dev, libfontconfig-dev, libglfw3-dev, libvulkan-dev, libopenal-dev")
set(CPACK_DEBIAN_DEV_PACKAGE_SUGGESTS "backstep-server, python3")

include(CPack)
