// Before g++ 12.3, std::filesystem::path writes its text as UTF-8 but reads it as Latin-1. The linker sends
// the conversion that it uses, codecvt<wchar_t, char>::do_in, here. That mends every path, in a game's code
// too.
#include <locale>

#include "runtime/platform/win32/native.hpp"

extern "C" std::codecvt_base::result __wrap__ZNKSt7codecvtIwciE5do_inERiPKcS3_RS3_PwS5_RS5_(
    const void* /*codecvt*/, std::mbstate_t& /*state*/, const char* from, const char* from_end,
    const char*& from_next, wchar_t* to, wchar_t* to_end, wchar_t*& to_next) {
    // No letter has more units of UTF-16 than of UTF-8, so this much fits. It ends between two letters.
    const char* stop = from + std::min(from_end - from, to_end - to);
    while (stop > from && stop < from_end && (*stop & 0xC0) == 0x80) --stop;
    from_next = stop;
    to_next = to + MultiByteToWideChar(CP_UTF8, 0, from, static_cast<int>(stop - from), to,
                                       static_cast<int>(to_end - to));
    return stop == from_end ? std::codecvt_base::ok : std::codecvt_base::partial;
}
