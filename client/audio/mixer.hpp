#pragma once

#include <AL/al.h>
#include <AL/alc.h>

#include <memory>

#include "audio/synth.hpp"
#include "world/camera.hpp"

namespace backstep::client {

struct CloseAudioDevice {
    void operator()(ALCdevice* device) const { alcCloseDevice(device); }
};
using AudioDevice = std::unique_ptr<ALCdevice, CloseAudioDevice>;

/// Plays effects on an OpenAL device. It takes the process's current context, so there is one at a time.
class Mixer {
public:
    /// With all of them sounding, a new sound takes the place of the faintest, unless it is fainter still.
    static constexpr std::size_t kVoices = 48;

    /// Synthesizes the clips. `client` must outlive it. `attributes`, which may be null, are
    /// alcCreateContext's. Throws if the device does not work.
    Mixer(const ClientDefinition& client, AudioDevice device, const ALCint* attributes = nullptr);
    ~Mixer();
    Mixer(const Mixer&) = delete;
    Mixer& operator=(const Mixer&) = delete;

    /// Moves the listener, starts the events' cues, and silences those of cancelled effects. A sound
    /// that is nearer to one of the `companions` is heard as from there.
    void play(std::span<const EffectEvent> events, const SceneView& view, const Camera& listener,
              float volume, std::span<const Camera> companions = {});

private:
    struct DestroyContext {
        void operator()(ALCcontext* context) const;
    };
    struct Voice {
        ALuint source = 0;
        std::uint64_t effect = 0;
        float loudness = 0;  ///< At the listener, when it began.
        float samples = 1;   ///< The clip's length.
    };

    void start(std::uint64_t effect, const SoundCue& cue, Vec3 listener_m);
    void cancel(std::uint64_t effect);

    const ClientDefinition& client_;
    AudioDevice device_;
    std::unique_ptr<ALCcontext, DestroyContext> context_;
    std::vector<ALuint> buffers_;  ///< The built-in clips, then the game's.
    std::array<Voice, kVoices> voices_;
};

}  // namespace backstep::client
