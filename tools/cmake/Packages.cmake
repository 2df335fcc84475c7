# Installs the programs and the manual, and describes the packages. Every destination is relative to the prefix:
# what only a .deb holds, such as the file in /etc, is added by debian/stage.cmake.
if(NOT PROJECT_IS_TOP_LEVEL)
    return()
endif()
include(GNUInstallDirs)

set(doc_dir "${CMAKE_INSTALL_DATAROOTDIR}/doc/backstep")
set(data_dir "${CMAKE_INSTALL_DATADIR}/backstep")
install(FILES README.md CHANGELOG.md LICENSE NOTICES.md DESTINATION "${doc_dir}" COMPONENT server)
install(DIRECTORY docs DESTINATION "${doc_dir}" COMPONENT server)
install(DIRECTORY tools/games/arena/scenes DESTINATION "${data_dir}" COMPONENT server)
install(FILES tools/games/joyride/race.toml DESTINATION "${data_dir}/scenes" COMPONENT server)
foreach(program backstep joyride joyride-server)
    if(TARGET ${program})
        install(TARGETS ${program} COMPONENT server)
    endif()
endforeach()
if(TARGET backstep-server)
    install(TARGETS backstep-server COMPONENT server)
    install(FILES server/server.toml DESTINATION "${data_dir}" COMPONENT server)
    # systemd looks in lib, whatever the folder for libraries is called.
    install(FILES server/backstep-server.service DESTINATION lib/systemd/system COMPONENT server)
endif()
if(TARGET backstep-client)
    install(TARGETS backstep-client joyride-client COMPONENT client)
endif()

if(NOT TARGET backstep-server)
    return()  # the packages are built around it
endif()

string(TOLOWER "backstep-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}" CPACK_PACKAGE_FILE_NAME)
set(CPACK_PACKAGE_NAME backstep)
set(CPACK_PACKAGE_CONTACT "The Backstep developers")
set(CPACK_PACKAGE_VENDOR "${CPACK_PACKAGE_CONTACT}")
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
    "${CMAKE_CURRENT_LIST_DIR}/debian/conffiles" "${CMAKE_CURRENT_LIST_DIR}/debian/prerm")

set(CPACK_DEBIAN_CLIENT_DESCRIPTION "\
The Vulkan clients for Arena, a team ball game, and Joyride, a race, with
graphs of the netcode, a desync inspector and a replay viewer.")
# Its menu hosts a match by starting the backstep-server beside it.
set(CPACK_DEBIAN_CLIENT_PACKAGE_DEPENDS "backstep-server (= ${PROJECT_VERSION}), fonts-dejavu-core")
set(CPACK_DEBIAN_CLIENT_PACKAGE_RECOMMENDS "mesa-vulkan-drivers | vulkan-icd")

set(CPACK_DEBIAN_DEV_DESCRIPTION "\
Headers, static libraries and the CMake package, for putting a game of your
own on the physics, the netcode or both.")
set(CPACK_DEBIAN_DEV_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_DEV_PACKAGE_SHLIBDEPS OFF)
set(CPACK_DEBIAN_DEV_PACKAGE_DEPENDS "libglm-dev, libcereal-dev, libzstd-dev, libsodium-dev, libenet-dev, \
libspdlog-dev, libfmt-dev, libmicrohttpd-dev, pkg-config")
set(CPACK_DEBIAN_DEV_PACKAGE_RECOMMENDS "libimgui-dev, libstb-dev, libfontconfig-dev, libglfw3-dev, libvulkan-dev, libopenal-dev")
set(CPACK_DEBIAN_DEV_PACKAGE_SUGGESTS backstep-server)

include(CPack)
