#include "runtime/platform/process.hpp"

#include <dlfcn.h>
#include <gnu/libc-version.h>
#include <link.h>
#include <stdio_ext.h>
#include <sys/resource.h>

#include <fstream>

#include "runtime/platform/posix/native.hpp"

namespace backstep::runtime {

namespace fs = std::filesystem;

std::uint32_t process_id() {
    return static_cast<std::uint32_t>(getpid());
}

fs::path own_program() {
    return "/proc/self/exe";
}

std::vector<fs::path> own_code_files() {
    Dl_info symbol{};
    link_map* ours = nullptr;
    dladdr1(reinterpret_cast<void*>(&own_code_files), &symbol, reinterpret_cast<void**>(&ours),
            RTLD_DL_LINKMAP);
    if (ours == nullptr || ours->l_name[0] == '\0') return {own_program()};
    return {own_program(), ours->l_name};
}

fs::path program_beside_ours(const std::string& name) {
    return fs::read_symlink(own_program()).replace_filename(name);
}

std::vector<fs::path> own_font_folders() {
    const fs::path all = "/usr/share/fonts";
    return {all / "truetype/dejavu", all / "dejavu-sans-fonts", all / "dejavu", all / "TTF",
            all / "truetype"};
}

std::vector<std::string> own_arguments() {
    std::vector<std::string> arguments;
    std::ifstream file("/proc/self/cmdline");
    for (std::string word; std::getline(file, word, '\0');) arguments.push_back(word);
    return arguments;
}

std::size_t peak_memory_bytes() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return static_cast<std::size_t>(usage.ru_maxrss) * 1024;
}

std::string c_library_text() {
    return std::string("glibc ") + gnu_get_libc_version();
}

void prepare_standard_streams() {}

int standard_error_descriptor() {
    return STDERR_FILENO;
}

bool flush_standard_output() {
    if (__fpending(stdout) > 0 && !await_writable(STDOUT_FILENO)) {
        __fpurge(stdout);
        return false;
    }
    return std::fflush(stdout) == 0 && std::ferror(stdout) == 0;
}

void alert_if_unseen(const std::string& /*title*/, const std::string& /*text*/) {}

}  // namespace backstep::runtime
