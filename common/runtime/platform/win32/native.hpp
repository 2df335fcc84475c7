// What the Win32 side shares.
#pragma once

// Winsock must come first.
// clang-format off
#include <winsock2.h>
#include <ws2tcpip.h>
#include <windows.h>
// clang-format on

#include <filesystem>
#include <system_error>

#include "runtime/platform/descriptor.hpp"

namespace backstep::runtime {

/// GetLastError, as errno would have it where that is possible, so that messages are the same everywhere.
inline std::error_code windows_error() {
    const std::error_condition cause =
        std::system_category().default_error_condition(static_cast<int>(GetLastError()));
    return {cause.value(), cause.category()};
}

inline void require(bool succeeded) {
    if (!succeeded) throw std::system_error(windows_error());
}

inline HANDLE handle_of(int number) {
    return LongToHandle(number);
}
inline HANDLE native(const Descriptor& descriptor) {
    return handle_of(descriptor.number());
}
inline SOCKET native(const Socket& socket) {
    return static_cast<SOCKET>(socket.number());
}

/// Throws std::system_error for what a call gives when it fails.
inline Descriptor adopt(HANDLE handle) {
    require(handle != nullptr && handle != INVALID_HANDLE_VALUE);
    return Descriptor(HandleToLong(handle));
}

inline std::wstring wide(const std::string& utf8) {
    return std::filesystem::path(utf8).native();
}
inline std::string narrow(const std::wstring& utf16) {
    return std::filesystem::path(utf16).string();
}

/// Empty if it is not set.
std::wstring environment_value(const wchar_t* name);
/// The name of the event that makes `stop_requested` true in that process.
std::wstring stop_event_name(DWORD process);

/// For what only the user may open.
class OwnerOnly {
public:
    OwnerOnly();
    ~OwnerOnly() { LocalFree(attributes_.lpSecurityDescriptor); }
    OwnerOnly(const OwnerOnly&) = delete;
    OwnerOnly& operator=(const OwnerOnly&) = delete;

    SECURITY_ATTRIBUTES* get() { return &attributes_; }

private:
    SECURITY_ATTRIBUTES attributes_{sizeof attributes_, nullptr, FALSE};
};

}  // namespace backstep::runtime
