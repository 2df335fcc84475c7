#include "runtime/program/build_identity.hpp"

#include <fmt/core.h>

#include <array>
#include <fstream>

#if defined(__x86_64__)
#include <cpuid.h>
#endif

#include "base/text.hpp"
#include "runtime/platform/process.hpp"

namespace backstep::runtime {
namespace {

std::string processor() {
#if defined(__x86_64__)
    std::array<unsigned, 13> brand{};
    for (std::size_t leaf = 0; leaf < 3; ++leaf) {
        unsigned* part = &brand[4 * leaf];
        __get_cpuid(0x80000002 + static_cast<unsigned>(leaf), part, part + 1, part + 2, part + 3);
    }
    const std::string name =
        fmt::format("x86-64 {}", trimmed(reinterpret_cast<const char*>(brand.data()), " "));
    return fmt::format("{}; {}", trimmed(name, " "), __builtin_cpu_supports("avx2") ? "AVX2" : "SSE2");
#elif defined(__aarch64__)
    return "aarch64; NEON";
#else
    return "another processor; scalar";
#endif
}

}  // namespace

std::string build_identity(const GameDefinition& game) {
    // The last flags win, so a list that is too long keeps its end.
    constexpr std::size_t kMaxFlagBytes = 160;
    constexpr std::size_t kMaxGameBytes = 100;
    std::string flags = BACKSTEP_BUILD_FLAGS;
    if (flags.size() > kMaxFlagBytes) flags = "..." + flags.substr(flags.size() - kMaxFlagBytes);
    // The compiler says what it does, since flags override each other.
    std::string line = fmt::format("{}; {}" BACKSTEP_DETAIL_FAST_MATH BACKSTEP_DETAIL_FMA "; {}; {}",
                                   trimmed(BACKSTEP_DETAIL_COMPILER, " "), trimmed(flags, " "), processor(),
                                   c_library_text());
    const std::string own(trimmed(game.version + ' ' + game.build, " "));
    if (!own.empty()) line += "; the game: " + clean_text(own, kMaxGameBytes);
    return clean_text(line, 400);
}

std::uint64_t executable_hash() {
    static const std::uint64_t hash = [] {
        std::uint64_t chain = 0;
        std::vector<char> block(std::size_t{1} << 20);
        for (const std::filesystem::path& path : own_code_files()) {
            std::ifstream file(path, std::ios::binary);
            if (!file) return std::uint64_t{0};
            while (file.read(block.data(), std::ssize(block)).gcount() > 0)
                chain = hash_bytes(
                    std::as_bytes(std::span(block).first(static_cast<std::size_t>(file.gcount()))), chain);
        }
        return chain;
    }();
    return hash;
}

}  // namespace backstep::runtime
