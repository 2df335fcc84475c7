# 64-bit Windows 10 and later, with Debian's g++-mingw-w64-x86-64-posix. The simulation needs nothing else. For
# BACKSTEP_NETWORK, set BACKSTEP_WINDOWS_LIBRARIES to build/windows/libraries, which tools/package-windows makes.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_EXE_LINKER_FLAGS_INIT -static)
set(CMAKE_SHARED_LINKER_FLAGS_INIT -static)
set(CMAKE_CROSSCOMPILING_EMULATOR wine)
include("${CMAKE_CURRENT_LIST_DIR}/host-headers.cmake")

list(APPEND CMAKE_PREFIX_PATH ${BACKSTEP_WINDOWS_LIBRARIES})
set(ENV{PKG_CONFIG_LIBDIR} "${BACKSTEP_WINDOWS_LIBRARIES}/lib/pkgconfig")
