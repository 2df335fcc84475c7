#include "audio/sound.hpp"

#include <dlfcn.h>

#include <cstdlib>
#include <stdexcept>

#include "audio/mixer.hpp"

namespace backstep::client {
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

Sound::Sound(const ClientDefinition& client) {
    worker_.post([this, &client] {
        try {
            mixer_ = std::make_unique<Mixer>(client, AudioDevice(alcOpenDevice(nullptr)));
            ready_ = true;
        } catch (const std::runtime_error&) {
            return;  // The game is played without sound.
        }
    });
}

Sound::~Sound() = default;

void Sound::play(std::span<const EffectEvent> events, const SceneView& view, const Camera& listener,
                 float volume, std::span<const Camera> companions) {
    if (ready_) mixer_->play(events, view, listener, volume, companions);
}

}  // namespace backstep::client
