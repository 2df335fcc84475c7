#include "runtime/platform/audio_library.hpp"

#include <dlfcn.h>

#include <cstdlib>

namespace backstep::runtime {
namespace {

void ignore_alsa_error(const char* /*file*/, int /*line*/, const char* /*function*/, int /*error*/,
                       const char* /*format*/, ...) {}

}  // namespace

void quieten_audio_libraries() {
    if (std::getenv("ALSOFT_LOGLEVEL") != nullptr) return;
    setenv("ALSOFT_LOGLEVEL", "0", 1);
    // OpenAL loads ALSA only if it is installed, and so do we. It stays loaded, or it would forget the
    // handler.
    void* alsa = dlopen("libasound.so.2", RTLD_LAZY);
    void* set_handler = alsa != nullptr ? dlsym(alsa, "snd_lib_error_set_handler") : nullptr;
    if (set_handler != nullptr)
        reinterpret_cast<int (*)(decltype(&ignore_alsa_error))>(set_handler)(ignore_alsa_error);
}

}  // namespace backstep::runtime
