#include "audio/mixer.hpp"

#include <algorithm>
#include <stdexcept>

namespace backstep::client {
namespace {

ALint integer_of(ALuint source, ALenum property) {
    ALint value = 0;
    alGetSourcei(source, property, &value);
    return value;
}

/// Where a sound must be for OpenAL's one listener to hear it as the nearest camera would.
Vec3 as_heard(Vec3 position_m, const Camera& listener, std::span<const Camera> companions) {
    Vec3 heard_m = position_m;
    for (const Camera& other : companions) {
        const Vec3 offset_m = position_m - other.eye_m;
        if (glm::length(offset_m) < glm::distance(heard_m, listener.eye_m))
            heard_m =
                listener.eye_m + glm::angleAxis(listener.yaw_rad - other.yaw_rad, Vec3(0, 1, 0)) * offset_m;
    }
    return heard_m;
}

}  // namespace

void Mixer::DestroyContext::operator()(ALCcontext* context) const {
    alcMakeContextCurrent(nullptr);
    alcDestroyContext(context);
}

Mixer::Mixer(const ClientDefinition& client, AudioDevice device, const ALCint* attributes)
    : client_(client),
      device_(std::move(device)),
      context_(device_ ? alcCreateContext(device_.get(), attributes) : nullptr),
      buffers_(kBuiltInClips + client.clips.size()) {
    if (!context_ || alcMakeContextCurrent(context_.get()) == ALC_FALSE)
        throw std::runtime_error("there is no audio device");
    alGenBuffers(static_cast<ALsizei>(buffers_.size()), buffers_.data());
    for (std::size_t clip = 0; clip < buffers_.size(); ++clip) {
        const std::vector<std::int16_t> samples =
            clip < kBuiltInClips ? synthesize(static_cast<Clip>(clip)) : client.clips[clip - kBuiltInClips];
        alBufferData(buffers_[clip], AL_FORMAT_MONO16, samples.data(),
                     static_cast<ALsizei>(samples.size() * sizeof(std::int16_t)), kClipSampleRate);
    }
    for (Voice& voice : voices_) alGenSources(1, &voice.source);
    if (alGetError() != AL_NO_ERROR) throw std::runtime_error("the audio device has no room for the sounds");
}

Mixer::~Mixer() {
    for (const Voice& voice : voices_) alDeleteSources(1, &voice.source);
    alDeleteBuffers(static_cast<ALsizei>(buffers_.size()), buffers_.data());
}

void Mixer::play(std::span<const EffectEvent> events, const SceneView& view, const Camera& listener,
                 float volume, std::span<const Camera> companions) {
    const Vec3 ahead = listener.forward();
    const std::array<float, 6> orientation{ahead.x, ahead.y, ahead.z, 0, 1, 0};
    alListener3f(AL_POSITION, listener.eye_m.x, listener.eye_m.y, listener.eye_m.z);
    alListenerfv(AL_ORIENTATION, orientation.data());
    // Squared, so that equal steps of a slider sound about equal.
    alListenerf(AL_GAIN, volume * volume);
    for (const EffectEvent& event : events) {
        if (event.status == EffectStatus::cancelled) {
            cancel(event.id);
        } else if (std::optional<SoundCue> cue = client_.respond(event, view).sound) {
            cue->position_m = as_heard(cue->position_m, listener, companions);
            start(event.id, *cue, listener.eye_m);
        }
    }
}

void Mixer::start(std::uint64_t effect, const SoundCue& cue, Vec3 listener_m) {
    auto clip = static_cast<std::size_t>(cue.clip);
    if (cue.clip >= Clip::first_own) clip -= static_cast<std::size_t>(Clip::first_own) - kBuiltInClips;
    if (clip >= buffers_.size())
        throw std::logic_error("a SoundCue names a clip that the ClientDefinition lacks");
    const float loudness = cue.gain / std::max(1.0F, glm::distance(cue.position_m, listener_m) / cue.reach_m);
    Voice* faintest = nullptr;
    float least = loudness;
    for (Voice& voice : voices_) {
        if (integer_of(voice.source, AL_SOURCE_STATE) != AL_PLAYING) {
            faintest = &voice;
            break;
        }
        const float played = static_cast<float>(integer_of(voice.source, AL_SAMPLE_OFFSET)) / voice.samples;
        if (const float left = voice.loudness * (1 - played); left < least) {
            faintest = &voice;
            least = left;
        }
    }
    if (faintest == nullptr) return;

    const ALuint source = faintest->source;
    const ALuint buffer = buffers_[clip];
    ALint bytes = 0;
    alGetBufferi(buffer, AL_SIZE, &bytes);
    *faintest = {source, effect, loudness, static_cast<float>(bytes) / sizeof(std::int16_t)};
    alSourceStop(source);
    alSourcei(source, AL_BUFFER, static_cast<ALint>(buffer));
    alSource3f(source, AL_POSITION, cue.position_m.x, cue.position_m.y, cue.position_m.z);
    alSourcef(source, AL_REFERENCE_DISTANCE, cue.reach_m);
    alSourcef(source, AL_GAIN, cue.gain);
    alSourcef(source, AL_PITCH, cue.pitch);
    alSourcePlay(source);
}

void Mixer::cancel(std::uint64_t effect) {
    const auto voice = std::ranges::find(voices_, effect, &Voice::effect);
    if (voice == voices_.end()) return;
    // OpenAL ramps a change of gain, whereas stopping would click.
    alSourcef(voice->source, AL_GAIN, 0);
    voice->loudness = 0;
}

}  // namespace backstep::client
