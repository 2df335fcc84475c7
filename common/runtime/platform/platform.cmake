# Adds this system's side to backstep_runtime. The server and the client compile further files of it.
if(WIN32)
    set(side win32)
else()
    set(side posix)
endif()
set(BACKSTEP_PLATFORM_DIR "${CMAKE_CURRENT_LIST_DIR}/${side}")
set(BACKSTEP_PLATFORM_DIR "${BACKSTEP_PLATFORM_DIR}" PARENT_SCOPE)
foreach(part child_process clock datagrams disguise enet_pipe files folder_lock interfaces local_socket process socket
             stop_signal user_folders)
    target_sources(backstep_runtime PRIVATE "${BACKSTEP_PLATFORM_DIR}/${part}.cpp")
endforeach()

if(NOT WIN32)
    target_sources(backstep_runtime PRIVATE "${BACKSTEP_PLATFORM_DIR}/redirect_calls.cpp")
    return()
endif()

target_compile_definitions(backstep_runtime PRIVATE _WIN32_WINNT=0x0A00)
target_link_libraries(backstep_runtime PRIVATE iphlpapi winmm ws2_32)

if(CMAKE_CXX_COMPILER_VERSION VERSION_LESS 12.3)
    set(conversion _ZNKSt7codecvtIwciE5do_inERiPKcS3_RS3_PwS5_RS5_)
    target_sources(backstep_runtime PRIVATE "${BACKSTEP_PLATFORM_DIR}/utf8_paths.cpp")
    target_link_options(backstep_runtime INTERFACE LINKER:--wrap=${conversion},--undefined=__wrap_${conversion})
endif()

# Each program that links the netcode gets the manifest. An archive would not do, since nothing refers to it.
set(manifest "${CMAKE_CURRENT_BINARY_DIR}/backstep-manifest.o")
find_program(BACKSTEP_WINDRES NAMES x86_64-w64-mingw32-windres windres REQUIRED)
execute_process(COMMAND "${BACKSTEP_WINDRES}" --preprocessor=cat program.rc -o "${manifest}"
                WORKING_DIRECTORY "${BACKSTEP_PLATFORM_DIR}" COMMAND_ERROR_IS_FATAL ANY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${BACKSTEP_PLATFORM_DIR}/program.manifest")
set(is_program "$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>")
target_link_options(backstep_runtime INTERFACE "$<BUILD_INTERFACE:$<${is_program}:${manifest}>>")
