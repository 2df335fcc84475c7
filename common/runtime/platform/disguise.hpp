// Makes the C library answer as that of another machine might.
#pragma once

#include <cstdint>
#include <string_view>

namespace backstep::runtime {

struct Disguise {
    std::int64_t clock_shift_ns = 0;
    bool other_maths = false;  ///< The results of sin, exp and the like get another last bit.
};

/// Redirects the process's calls to the C library for good. On Windows, where most of those are linked in
/// and cannot be, it does nothing, and nor does a Disguise.
void prepare_disguises();
/// For the calling thread, until the next call.
void wear(const Disguise& disguise);
/// The latest function whose result was changed; or empty.
std::string_view disguised_function();

}  // namespace backstep::runtime
