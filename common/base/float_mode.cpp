

#include <backstep/math.hpp>

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

namespace backstep {
namespace {

#if defined(__x86_64__)
constexpr std::uint64_t kStandardMode = 0x1F80;  // MXCSR with every exception masked

std::uint64_t read_mode() {
    return _mm_getcsr();
}
void write_mode(std::uint64_t mode) {
    _mm_setcsr(static_cast<unsigned>(mode));
}
#elif defined(__aarch64__)
constexpr std::uint64_t kStandardMode = 0;  // FPCR

std::uint64_t read_mode() {
    std::uint64_t mode = 0;
    asm volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
}
void write_mode(std::uint64_t mode) {
    asm volatile("msr fpcr, %0" : : "r"(mode) : "memory");
}
#else
#error "Backstep knows the floating-point control register of x86-64 and aarch64 only"
#endif

}  // namespace

StandardFloatMode::StandardFloatMode() : saved_(read_mode()) {
    write_mode(kStandardMode);
}

StandardFloatMode::~StandardFloatMode() {
    write_mode(saved_);
}

}  // namespace backstep
