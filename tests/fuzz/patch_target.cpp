// Patches: the input is tried as one, and as a state to be patched to.
#include <backstep/error.hpp>

#include "base/assert.hpp"
#include "netcode/protocol/pages.hpp"
#include "targets.hpp"

namespace backstep::fuzz {
namespace {

using namespace netcode;

/// Two such differ in one byte.
Bytes some_state(std::byte mark) {
    Bytes bytes(4000);
    for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] = static_cast<std::byte>(hash_chain(0, i));
    bytes[2000] = mark;
    return bytes;
}

PatchBase base_for(ByteView wanted) {
    return {some_state(std::byte{0}),
            {.raw_bytes = static_cast<std::uint32_t>(wanted.size()), .sections = hash_sections(wanted)}};
}

Bytes patch_to(ByteView wanted) {
    return make_patch(wanted, base_for(wanted).answer().back());
}

bool run_patch(ByteView input) {
    BACKSTEP_ASSERT(std::ranges::equal(base_for(input).apply(patch_to(input)), input));
    const Bytes wanted = some_state(std::byte{1});
    try {
        BACKSTEP_ASSERT(base_for(wanted).apply(input).size() == wanted.size());
    } catch (const DecodeError&) {
        return false;
    }
    return true;
}

std::vector<Bytes> patch_seeds() {
    return {patch_to(some_state(std::byte{1}))};
}

}  // namespace

const Target kPatches{"patches", run_patch, patch_seeds};

}  // namespace backstep::fuzz
