#include "runtime/platform/child_process.hpp"

#include <fmt/core.h>

#include <cstdio>
#include <sstream>

#include "runtime/platform/clock.hpp"
#include "runtime/platform/files.hpp"
#include "runtime/platform/win32/native.hpp"

namespace backstep::runtime {
namespace {

/// Tells a child the numbers of its pipe's two handles.
constexpr const char* kPipeVariable = "BACKSTEP_PARENT_PIPE";
constexpr DWORD kPipeBytes = 64 << 10;
// In ChildProcess::handles_.
constexpr std::size_t kProcess = 0;
constexpr std::size_t kJob = 1;
constexpr std::size_t kStopEvent = 2;

struct OneWay {
    Descriptor read;
    Descriptor write;
};

OneWay one_way() {
    HANDLE read = nullptr;
    HANDLE write = nullptr;
    require(CreatePipe(&read, &write, nullptr, kPipeBytes) != 0);
    return {adopt(read), adopt(write)};
}

/// So that the C library splits it into the same words again.
std::wstring command_line_of(const std::vector<std::string>& words) {
    std::string line;
    for (const std::string& word : words) {
        line += line.empty() ? "\"" : " \"";
        // Backslashes mean themselves, except before a quote.
        std::size_t backslashes = 0;
        for (const char letter : word) {
            if (letter == '"') line.append(backslashes + 1, '\\');
            backslashes = letter == '\\' ? backslashes + 1 : 0;
            line += letter;
        }
        line.append(backslashes, '\\') += '"';
    }
    return wide(line);
}

std::wstring environment_with(const std::map<std::string, std::string>& changes) {
    std::wstring block;
    wchar_t* ours = GetEnvironmentStringsW();
    for (std::wstring_view entry = ours; !entry.empty(); entry = entry.data() + entry.size() + 1) {
        const std::wstring name(entry.substr(0, entry.find(L'=', 1)));
        const auto changes_it = [&](const auto& change) {
            return _wcsicmp(wide(change.first).c_str(), name.c_str()) == 0;
        };
        if (std::ranges::none_of(changes, changes_it)) block.append(entry) += L'\0';
    }
    FreeEnvironmentStringsW(ours);
    for (const auto& [name, value] : changes) {
        if (!value.empty()) block.append(wide(name)).append(L"=").append(wide(value)) += L'\0';
    }
    return block + L'\0';
}

/// Gives the child these handles and no others.
class Inheritance {
public:
    explicit Inheritance(std::vector<HANDLE> handles) : handles_(std::move(handles)) {
        for (HANDLE handle : handles_) SetHandleInformation(handle, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
        SIZE_T size = 0;
        InitializeProcThreadAttributeList(nullptr, 1, 0, &size);
        room_.resize(size);
        require(InitializeProcThreadAttributeList(list(), 1, 0, &size) != 0 &&
                UpdateProcThreadAttribute(list(), 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                          static_cast<void*>(handles_.data()),
                                          handles_.size() * sizeof(HANDLE), nullptr, nullptr) != 0);
    }
    ~Inheritance() { DeleteProcThreadAttributeList(list()); }
    Inheritance(const Inheritance&) = delete;
    Inheritance& operator=(const Inheritance&) = delete;

    LPPROC_THREAD_ATTRIBUTE_LIST list() {
        return reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(room_.data());
    }

private:
    std::vector<HANDLE> handles_;
    std::vector<std::byte> room_;
};

/// Ours, or nothing.
Descriptor error_stream() {
    try {
        return open_stream("/dev/stderr");
    } catch (const std::system_error&) {
        return open_stream("NUL");
    }
}

Descriptor job_that_ends_with_us() {
    Descriptor job = adopt(CreateJobObjectW(nullptr, nullptr));
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
    require(SetInformationJobObject(native(job), JobObjectExtendedLimitInformation, &limits, sizeof limits) !=
            0);
    return job;
}

}  // namespace

bool Pipe::send(std::span<const std::byte> bytes) const {
    return !write_all(out_.number(), {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

std::size_t Pipe::receive(std::span<std::byte> out, std::optional<Micros> patience) const {
    DWORD size = 0;
    for (const Micros start = clock_now(); patience; Sleep(1)) {
        if (PeekNamedPipe(native(in_), nullptr, 0, nullptr, &size, nullptr) == 0) return 0;
        if (size > 0) break;
        if (clock_now() - start >= *patience) return 0;
    }
    const auto wanted = static_cast<DWORD>(std::min<std::size_t>(out.size(), kPipeBytes));
    return ReadFile(native(in_), out.data(), wanted, &size, nullptr) != 0 ? size : 0;
}

ChildProcess::ChildProcess(ChildSetup setup) {
    OneWay up = one_way();
    OneWay down = one_way();
    const Descriptor errors = error_stream();
    const bool is_log = setup.link == ChildSetup::Link::log;
    if (!is_log)
        setup.environment[kPipeVariable] = fmt::format("{} {}", down.read.number(), up.write.number());

    Inheritance inheritance({native(up.write), native(down.read), native(errors)});
    STARTUPINFOEXW start{.StartupInfo = {.cb = sizeof start}, .lpAttributeList = inheritance.list()};
    start.StartupInfo.dwFlags = STARTF_USESTDHANDLES;
    start.StartupInfo.hStdOutput = native(errors);
    start.StartupInfo.hStdError = native(is_log ? up.write : errors);
    std::wstring command_line = command_line_of(setup.arguments);
    std::wstring environment = environment_with(setup.environment);
    Descriptor job = job_that_ends_with_us();
    PROCESS_INFORMATION made{};
    if (CreateProcessW(
            wide(setup.program).c_str(), command_line.data(), nullptr, nullptr, TRUE,
            CREATE_SUSPENDED | CREATE_NO_WINDOW | CREATE_UNICODE_ENVIRONMENT | EXTENDED_STARTUPINFO_PRESENT,
            environment.data(), nullptr, &start.StartupInfo, &made) == 0) {
        const std::error_code error = windows_error();
        throw std::runtime_error("cannot run " + setup.program + ": " + error.message());
    }
    id_ = static_cast<int>(made.dwProcessId);
    const Descriptor thread = adopt(made.hThread);
    handles_.push_back(adopt(made.hProcess));
    handles_.push_back(std::move(job));
    AssignProcessToJobObject(native(handles_[kJob]), made.hProcess);
    handles_.push_back(adopt(CreateEventW(nullptr, TRUE, FALSE, stop_event_name(made.dwProcessId).c_str())));
    ResumeThread(native(thread));
    pipe_ = {std::move(up.read), std::move(down.write)};
}

void ChildProcess::ask_to_stop() {
    SetEvent(native(handles_[kStopEvent]));
}

void ChildProcess::kill() {
    if (has_ended()) return;
    TerminateProcess(native(handles_[kProcess]), 1);
    WaitForSingleObject(native(handles_[kProcess]), INFINITE);
    static_cast<void>(has_ended());
}

bool ChildProcess::has_ended() {
    HANDLE process = native(handles_[kProcess]);
    if (DWORD status = 0; !status_ && WaitForSingleObject(process, 0) == WAIT_OBJECT_0) {
        GetExitCodeProcess(process, &status);
        status_ = static_cast<int>(status);
    }
    return status_.has_value();
}

std::string ChildProcess::ending_text() const {
    const int status = status_.value_or(0);
    return status < 0 ? fmt::format("it crashed with the exception {:#x}", static_cast<DWORD>(status))
                      : fmt::format("it ended with status {}", status);
}

Pipe become_helper(const char* variable) {
    int in = -1;
    int out = -1;
    std::istringstream(narrow(environment_value(wide(kPipeVariable).c_str()))) >> in >> out;
    for (const char* name : {variable, kPipeVariable}) _putenv_s(name, "");
    static_cast<void>(std::freopen("NUL", "w", stdout));
    return {Descriptor(in), Descriptor(out)};
}

}  // namespace backstep::runtime
