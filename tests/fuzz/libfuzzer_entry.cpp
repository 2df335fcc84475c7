// The entry points of libFuzzer. The program's name chooses the target.
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "base/assert.hpp"
#include "targets.hpp"

namespace {

const backstep::fuzz::Target* chosen = nullptr;

}  // namespace

/// With BACKSTEP_FUZZ_SEEDS set, it writes the seeds into that folder first.
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** argv) {
    for (const backstep::fuzz::Target* target : backstep::fuzz::kTargets) {
        if (std::string_view(**argv).ends_with(target->name)) chosen = target;
    }
    BACKSTEP_ASSERT(chosen != nullptr);
    if (const char* folder = std::getenv("BACKSTEP_FUZZ_SEEDS")) {
        int number = 0;
        for (const backstep::fuzz::Bytes& seed : chosen->seeds()) {
            std::ofstream(std::filesystem::path(folder) / ("seed-" + std::to_string(++number)),
                          std::ios::binary)
                .write(reinterpret_cast<const char*>(seed.data()), std::ssize(seed));
        }
    }
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    chosen->run(std::as_bytes(std::span(data, size)));
    return 0;
}
