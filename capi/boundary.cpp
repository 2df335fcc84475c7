#include "boundary.hpp"

#include <backstep/error.hpp>

#include <algorithm>

namespace backstep::capi {
namespace {

/// No struct will ever come near. A larger size is an uninitialized one.
constexpr std::size_t kMaxStructBytes = 4096;
/// Past the longest that any use takes.
constexpr std::size_t kMaxPayloadBytes = 1 << 16;

/// Not a string, so that running out of memory can be told too.
thread_local std::array<char, 1024> last_error{};

}  // namespace

backstep_status note_exception() noexcept {
    try {
        throw;
    } catch (const std::bad_alloc&) {
        return backstep_fail(BACKSTEP_OUT_OF_MEMORY, "there is not enough memory");
    } catch (const std::logic_error& error) {
        return backstep_fail(BACKSTEP_INVALID_ARGUMENT, error.what());
    } catch (const DecodeError& error) {
        return backstep_fail(BACKSTEP_BAD_DATA, error.what());
    } catch (const UsageError& error) {
        return backstep_fail(BACKSTEP_BAD_USAGE, error.what());
    } catch (const std::exception& error) {
        return backstep_fail(BACKSTEP_FAILED, error.what());
    } catch (...) {
        return backstep_fail(BACKSTEP_FAILED, "a callback has thrown");
    }
}

void throw_if_failed(backstep_status status) {
    if (status == BACKSTEP_OK) return;
    const std::string message = last_error[0] != '\0' ? last_error.data() : "a callback has failed";
    last_error[0] = '\0';
    if (status == BACKSTEP_BAD_USAGE) throw UsageError(message);
    throw std::runtime_error(message);
}

Payload from_c(const backstep_payload& payload) {
    require(payload.size <= kMaxPayloadBytes, "a payload is too long");
    const std::span bytes =
        given(static_cast<const std::byte*>(payload.bytes), payload.size, "a payload's bytes");
    return {from_c(payload.type), {bytes.begin(), bytes.end()}};
}

std::size_t size_of_struct(const void* theirs, const char* name) {
    std::uint32_t size = 0;
    std::memcpy(&size, &given(static_cast<const std::byte*>(theirs), name), sizeof size);
    if (size <= sizeof size || size > kMaxStructBytes || size % sizeof size != 0)
        throw std::invalid_argument(std::string("the struct_size of ") + name + " is not set");
    return size;
}

void read_struct(const void* theirs, std::size_t their_size, std::span<std::byte> ours, const char* name) {
    const std::span bytes(static_cast<const std::byte*>(theirs), their_size);
    const std::size_t known = std::min(their_size, ours.size());
    if (std::ranges::any_of(bytes.subspan(known), [](std::byte byte) { return byte != std::byte{}; }))
        throw std::invalid_argument(std::string(name) +
                                    " sets members of a later release than " BACKSTEP_VERSION);
    std::memcpy(ours.data(), theirs, known);
}

void write_struct(std::span<const std::byte> ours, void* theirs, std::size_t their_size) {
    const auto size = static_cast<std::uint32_t>(their_size);
    std::memset(theirs, 0, their_size);
    std::memcpy(theirs, ours.data(), std::min(their_size, ours.size()));
    std::memcpy(theirs, &size, sizeof size);
}

}  // namespace backstep::capi

using namespace backstep;

const char* backstep_last_error() {
    return capi::last_error.data();
}

backstep_status backstep_fail(backstep_status status, const char* message) {
    const std::string_view text = message != nullptr ? message : "";
    std::size_t size = std::min(text.size(), capi::last_error.size() - 1);
    while (size > 0 && size < text.size() && (text[size] & 0xC0) == 0x80) --size;  // not within a letter
    std::memmove(capi::last_error.data(), text.data(), size);
    capi::last_error[size] = '\0';
    return status;
}

const char* backstep_version() {
    return BACKSTEP_VERSION;
}

float backstep_sin(float angle) {
    const StandardFloatMode float_mode;
    return sin_cos(angle).sin;
}

float backstep_cos(float angle) {
    const StandardFloatMode float_mode;
    return sin_cos(angle).cos;
}

float backstep_atan2(float y, float x) {
    const StandardFloatMode float_mode;
    return arc_tangent(y, x);
}

uint64_t backstep_random(uint64_t seed, int64_t tick, uint64_t object) {
    return Random(seed, tick, object).bits();
}
