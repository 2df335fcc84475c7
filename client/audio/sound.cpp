#include "audio/sound.hpp"

#include <stdexcept>

#include "audio/mixer.hpp"

namespace backstep::client {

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
