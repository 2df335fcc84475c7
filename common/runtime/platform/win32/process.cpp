#include "runtime/platform/process.hpp"

#include "runtime/platform/win32/native.hpp"

#include <fcntl.h>
#include <io.h>
#include <psapi.h>
#include <shellapi.h>

#include <cstdio>
#include <span>

namespace backstep::runtime {
namespace {

namespace fs = std::filesystem;

/// Of a path, and of a variable's value.
constexpr DWORD kMaxLetters = 32768;

fs::path file_of(HMODULE module) {
    std::wstring name(kMaxLetters, L'\0');
    name.resize(GetModuleFileNameW(module, name.data(), kMaxLetters));
    return name;
}

bool has_standard_error() {
    return GetFileType(GetStdHandle(STD_ERROR_HANDLE)) != FILE_TYPE_UNKNOWN;
}

}  // namespace

std::wstring environment_value(const wchar_t* name) {
    std::wstring value(kMaxLetters, L'\0');
    value.resize(GetEnvironmentVariableW(name, value.data(), kMaxLetters));
    return value;
}

std::uint32_t process_id() {
    return GetCurrentProcessId();
}

fs::path own_program() {
    return file_of(nullptr);
}

std::vector<fs::path> own_code_files() {
    HMODULE ours = nullptr;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                       reinterpret_cast<const wchar_t*>(&own_code_files), &ours);
    if (ours == GetModuleHandleW(nullptr)) return {own_program()};
    return {own_program(), file_of(ours)};
}

fs::path program_beside_ours(const std::string& name) {
    return own_program().replace_filename(name + ".exe");
}

std::vector<fs::path> own_font_folders() {
    return {own_program().replace_filename("fonts")};
}

std::vector<std::string> own_arguments() {
    int count = 0;
    wchar_t** words = CommandLineToArgvW(GetCommandLineW(), &count);
    std::vector<std::string> arguments;
    for (const wchar_t* word : std::span(words, static_cast<std::size_t>(count)))
        arguments.push_back(narrow(word));
    LocalFree(static_cast<void*>(words));
    return arguments;
}

std::size_t peak_memory_bytes() {
    PROCESS_MEMORY_COUNTERS counters{};
    GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters);
    return counters.PeakWorkingSetSize;
}

std::string c_library_text() {
    return "Windows, MinGW-w64 " __MINGW64_VERSION_STR;
}

void prepare_standard_streams() {
    // A program with a window gets no console by itself, even if it was started from one.
    if (!has_standard_error() && AttachConsole(ATTACH_PARENT_PROCESS) != 0 && _fileno(stdout) < 0)
        static_cast<void>(std::freopen("CONOUT$", "w", stdout));
    SetConsoleOutputCP(CP_UTF8);
    // Output has the same bytes as on Linux, so that hash logs and exports compare.
    if (_fileno(stdout) >= 0) _setmode(_fileno(stdout), _O_BINARY);
}

int standard_error_descriptor() {
    return HandleToLong(GetStdHandle(STD_ERROR_HANDLE));
}

bool flush_standard_output() {
    return std::fflush(stdout) == 0 && std::ferror(stdout) == 0;
}

void alert_if_unseen(const std::string& title, const std::string& text) {
    if (!has_standard_error()) MessageBoxW(nullptr, wide(text).c_str(), wide(title).c_str(), MB_ICONERROR);
}

}  // namespace backstep::runtime
