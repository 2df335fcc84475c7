#include "runtime/platform/disguise.hpp"

#include <dlfcn.h>
#include <sys/time.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <ctime>
#include <vector>

#include "runtime/platform/posix/redirect_calls.hpp"

namespace backstep::runtime {
namespace {

thread_local Disguise worn;
std::string_view last_nudged;

constexpr std::int64_t kSecondNs = 1'000'000'000;

/// A name as a template's argument.
template <std::size_t Size>
struct Name {
    constexpr Name(const char (&letters)[Size]) { std::copy_n(letters, Size, text.begin()); }
    std::array<char, Size> text{};
};

template <Name Function, class Signature>
Signature* original(const char* library) {
    static auto* const found =
        reinterpret_cast<Signature*>(dlsym(dlopen(library, RTLD_NOW), Function.text.data()));
    return found;
}

/// A whole number, such as cos(0) or pow(2, 3), is the same in every library.
template <class Number>
Number nudged(Number result, std::string_view function) {
    if (!worn.other_maths || !std::isfinite(result) || result == std::trunc(result)) return result;
    last_nudged = function;
    return std::nextafter(result, Number{0});
}

template <Name Function, class Number, class... More>
Number maths(Number first, More... more) {
    return nudged(original<Function, Number(Number, More...)>("libm.so.6")(first, more...),
                  Function.text.data());
}

/// The compiler turns a sin and a cos of one angle into this.
template <Name Function, class Number>
void both(Number angle, Number* sine, Number* cosine) {
    original<Function, void(Number, Number*, Number*)>("libm.so.6")(angle, sine, cosine);
    *sine = nudged(*sine, Function.text.data());
    *cosine = nudged(*cosine, Function.text.data());
}

int shifted_clock(clockid_t clock, timespec* now) {
    const int result = original<"clock_gettime", int(clockid_t, timespec*)>("libc.so.6")(clock, now);
    const std::int64_t ns = now->tv_nsec + worn.clock_shift_ns;
    if (result == 0) *now = {now->tv_sec + ns / kSecondNs, ns % kSecondNs};
    return result;
}

int shifted_time_of_day(timeval* now, void* /*zone*/) {
    timespec exact{};
    const int result = shifted_clock(CLOCK_REALTIME, &exact);
    if (now != nullptr) *now = {exact.tv_sec, exact.tv_nsec / 1000};
    return result;
}

std::time_t shifted_time(std::time_t* out) {
    timespec exact{};
    shifted_clock(CLOCK_REALTIME, &exact);
    return out != nullptr ? *out = exact.tv_sec : exact.tv_sec;
}

template <Name Function>
Redirection to(auto* replacement) {
    return {Function.text.data(), reinterpret_cast<void*>(replacement)};
}

template <class Number, Name... Function>
void add_unary(std::vector<Redirection>& all) {
    (all.push_back(to<Function>(&maths<Function, Number>)), ...);
}

template <class Number, Name... Function>
void add_binary(std::vector<Redirection>& all) {
    (all.push_back(to<Function>(&maths<Function, Number, Number>)), ...);
}

}  // namespace

void prepare_disguises() {
    std::vector all{to<"clock_gettime">(&shifted_clock), to<"gettimeofday">(&shifted_time_of_day),
                    to<"time">(&shifted_time), to<"sincos">(&both<"sincos", double>),
                    to<"sincosf">(&both<"sincosf", float>)};
    add_unary<double, "sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh", "exp", "exp2",
              "expm1", "log", "log2", "log10", "log1p", "cbrt">(all);
    add_unary<float, "sinf", "cosf", "tanf", "asinf", "acosf", "atanf", "sinhf", "coshf", "tanhf", "expf",
              "exp2f", "expm1f", "logf", "log2f", "log10f", "log1pf", "cbrtf">(all);
    add_binary<double, "atan2", "pow", "hypot">(all);
    add_binary<float, "atan2f", "powf", "hypotf">(all);
    redirect_calls(all);
}

void wear(const Disguise& disguise) {
    worn = disguise;
}

std::string_view disguised_function() {
    return last_nudged;
}

}  // namespace backstep::runtime
