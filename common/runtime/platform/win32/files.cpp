#include "runtime/platform/files.hpp"

#include "runtime/platform/win32/native.hpp"

#include <aclapi.h>
#include <sddl.h>

namespace backstep::runtime {
namespace {

namespace fs = std::filesystem;

constexpr DWORD kShared = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
/// For one call to read or write.
constexpr std::size_t kMaxBlockBytes = std::size_t{1} << 20;

HANDLE open_existing(const fs::path& path, DWORD access) {
    return CreateFileW(path.c_str(), access, kShared, nullptr, OPEN_EXISTING, 0, nullptr);
}

/// Scripts may use these two names on every system.
std::optional<DWORD> standard_stream(const fs::path& path) {
    if (path == "/dev/stdout") return STD_OUTPUT_HANDLE;
    if (path == "/dev/stderr") return STD_ERROR_HANDLE;
    return std::nullopt;
}

/// Of what exists, through all links and short names.
std::optional<fs::path> true_name(const fs::path& path) {
    HANDLE opened =
        CreateFileW(path.c_str(), 0, kShared, nullptr, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, nullptr);
    if (opened == INVALID_HANDLE_VALUE) return std::nullopt;
    const Descriptor file = adopt(opened);
    std::wstring name(32768, L'\0');
    name.resize(GetFinalPathNameByHandleW(opened, name.data(), static_cast<DWORD>(name.size()), 0));
    if (name.starts_with(LR"(\\?\UNC\)")) return LR"(\\)" + name.substr(8);
    if (name.starts_with(LR"(\\?\)")) return name.substr(4);
    return std::nullopt;
}

std::wstring own_user() {
    HANDLE opened = nullptr;
    require(OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &opened) != 0);
    const Descriptor token = adopt(opened);
    struct {
        TOKEN_USER user;
        std::array<std::byte, SECURITY_MAX_SID_SIZE> room;
    } found{};
    DWORD size = 0;
    wchar_t* text = nullptr;
    require(GetTokenInformation(native(token), TokenUser, &found, sizeof found, &size) != 0 &&
            ConvertSidToStringSidW(found.user.User.Sid, &text) != 0);
    std::wstring user = text;
    LocalFree(text);
    return user;
}

std::int64_t joined(DWORD high, DWORD low) {
    return static_cast<std::int64_t>(std::uint64_t{high} << 32 | low);
}

}  // namespace

OwnerOnly::OwnerOnly() {
    // All rights for the user and the system, handed down to what a folder will hold, and none inherited.
    const std::wstring rule = L"D:P(A;OICI;FA;;;" + own_user() + L")(A;OICI;FA;;;SY)";
    require(ConvertStringSecurityDescriptorToSecurityDescriptorW(
                rule.c_str(), SDDL_REVISION_1, &attributes_.lpSecurityDescriptor, nullptr) != 0);
}

void close_descriptor(int number) {
    CloseHandle(handle_of(number));
}

fs::path final_target(const fs::path& path) {
    std::error_code error;
    const fs::path target = fs::absolute(path, error).lexically_normal();
    if (is_stream(path)) return path;
    if (const std::optional<fs::path> file = true_name(target)) return *file;
    return true_name(target.parent_path()).value_or(target.parent_path()) / target.filename();
}

bool is_same_file(const fs::path& a, const fs::path& b) {
    std::error_code absent;
    return CompareStringOrdinal(a.c_str(), -1, b.c_str(), -1, TRUE) == CSTR_EQUAL ||
           fs::equivalent(a, b, absent);
}

bool is_stream(const fs::path& path) {
    // Windows puts NUL, CON and the like there too.
    std::error_code error;
    return standard_stream(path) || fs::absolute(path, error).native().starts_with(LR"(\\.\)");
}

Descriptor open_to_read(const fs::path& path) {
    return adopt(open_existing(path, GENERIC_READ));
}

Descriptor open_stream(const fs::path& path) {
    const std::optional<DWORD> standard = standard_stream(path);
    if (!standard) return adopt(open_existing(path, GENERIC_WRITE));
    HANDLE copy = nullptr;
    DuplicateHandle(GetCurrentProcess(), GetStdHandle(*standard), GetCurrentProcess(), &copy, 0, FALSE,
                    DUPLICATE_SAME_ACCESS);
    return adopt(copy);
}

std::optional<Descriptor> open_locked(const fs::path& path, bool create) {
    OwnerOnly access;
    HANDLE file = CreateFileW(path.c_str(), GENERIC_READ | GENERIC_WRITE, FILE_SHARE_DELETE, access.get(),
                              create ? OPEN_ALWAYS : OPEN_EXISTING, FILE_FLAG_OPEN_REPARSE_POINT, nullptr);
    if (file == INVALID_HANDLE_VALUE && GetLastError() == ERROR_SHARING_VIOLATION) return std::nullopt;
    return adopt(file);
}

std::optional<Descriptor> create_new(const fs::path& path, Readers readers) {
    OwnerOnly access;
    HANDLE file = CreateFileW(path.c_str(), GENERIC_WRITE, kShared,
                              readers == Readers::owner ? access.get() : nullptr, CREATE_NEW, 0, nullptr);
    if (file == INVALID_HANDLE_VALUE && GetLastError() == ERROR_FILE_EXISTS) return std::nullopt;
    return adopt(file);
}

std::size_t read_at(const Descriptor& file, std::uint64_t offset, std::span<std::byte> out) {
    // Reading moves the file's position, and must not.
    LARGE_INTEGER position{};
    SetFilePointerEx(native(file), {}, &position, FILE_CURRENT);
    std::size_t done = 0;
    for (DWORD got = 1; done < out.size() && got > 0; done += got) {
        OVERLAPPED place{};
        place.Offset = static_cast<DWORD>(offset + done);
        place.OffsetHigh = static_cast<DWORD>((offset + done) >> 32);
        const auto wanted = static_cast<DWORD>(std::min(out.size() - done, kMaxBlockBytes));
        require(ReadFile(native(file), &out[done], wanted, &got, &place) != 0 ||
                GetLastError() == ERROR_HANDLE_EOF);
    }
    SetFilePointerEx(native(file), position, nullptr, FILE_BEGIN);
    return done;
}

std::error_code write_all(int descriptor, std::string_view bytes) {
    for (DWORD written = 0; !bytes.empty(); bytes.remove_prefix(written)) {
        const auto size = static_cast<DWORD>(std::min(bytes.size(), kMaxBlockBytes));
        if (WriteFile(handle_of(descriptor), bytes.data(), size, &written, nullptr) == 0)
            return windows_error();
    }
    return {};
}

void sync(const Descriptor& file) {
    require(FlushFileBuffers(native(file)) != 0);
}

void copy_access(const fs::path& model, const NewFile& file) {
    PACL rules = nullptr;
    PSECURITY_DESCRIPTOR whole = nullptr;
    if (GetNamedSecurityInfoW(model.c_str(), SE_FILE_OBJECT, DACL_SECURITY_INFORMATION, nullptr, nullptr,
                              &rules, nullptr, &whole) != ERROR_SUCCESS)
        return;
    SetFileSecurityW(wide(file.path).c_str(), DACL_SECURITY_INFORMATION, whole);
    LocalFree(whole);
}

void require_writable(const fs::path& path) {
    if (std::error_code absent; fs::exists(path, absent)) adopt(open_existing(path, GENERIC_WRITE));
}

bool anyone_may_read(const fs::path& /*path*/) {
    return false;
}

void publish_unless_present(const fs::path& draft, const fs::path& target) {
    require(MoveFileExW(draft.c_str(), target.c_str(), 0) != 0 || GetLastError() == ERROR_ALREADY_EXISTS);
}

FileVersion version_of(const fs::path& path) {
    HANDLE opened = open_existing(path, 0);
    if (opened == INVALID_HANDLE_VALUE) return {};
    BY_HANDLE_FILE_INFORMATION file{};
    GetFileInformationByHandle(native(adopt(opened)), &file);
    return {joined(file.nFileIndexHigh, file.nFileIndexLow), joined(file.nFileSizeHigh, file.nFileSizeLow),
            joined(file.ftLastWriteTime.dwHighDateTime, file.ftLastWriteTime.dwLowDateTime), 0};
}

void make_private_folder(const fs::path& folder) {
    OwnerOnly access;
    require(CreateDirectoryW(folder.c_str(), access.get()) != 0 || GetLastError() == ERROR_ALREADY_EXISTS);
}

std::string shell_word(const std::string& path) {
    return path.find_first_of(" \t!#$%&'(),;=@[]^`{}") == std::string::npos ? path : '"' + path + '"';
}

}  // namespace backstep::runtime
