// Windows has no OpenAL of its own. These pass the mixer's calls on to OpenAL32.dll; without that, there is
// no device, and the game is played without sound.
#include "runtime/platform/audio_library.hpp"

#include <AL/al.h>
#include <AL/alc.h>

#include "runtime/platform/win32/native.hpp"

namespace {

/// Null if there is none.
template <class Function>
Function* loaded(Function& /*ours*/, const char* name) {
    // Beside the program, or the system's. The current folder could be anyone's.
    static HMODULE library = LoadLibraryExW(L"OpenAL32.dll", nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    if (library == nullptr) return nullptr;
    return reinterpret_cast<Function*>(reinterpret_cast<void (*)()>(GetProcAddress(library, name)));
}

}  // namespace

void backstep::runtime::quieten_audio_libraries() {}

ALCdevice* alcOpenDevice(const ALCchar* devicename) {
    const auto open = loaded(alcOpenDevice, "alcOpenDevice");
    return open != nullptr ? open(devicename) : nullptr;
}

// NOLINTBEGIN(*-macro-parentheses, *-inconsistent-declaration-parameter-name)
#define PASS_ON(Result, name, parameters, ...)          \
    Result name parameters {                            \
        static const auto theirs = loaded(name, #name); \
        return theirs(__VA_ARGS__);                     \
    }

PASS_ON(ALCcontext*, alcCreateContext, (ALCdevice * device, const ALCint* attributes), device, attributes)
PASS_ON(ALCboolean, alcCloseDevice, (ALCdevice * device), device)
PASS_ON(void, alcDestroyContext, (ALCcontext * context), context)
PASS_ON(ALCboolean, alcMakeContextCurrent, (ALCcontext * context), context)
PASS_ON(void, alBufferData, (ALuint id, ALenum format, const ALvoid* data, ALsizei size, ALsizei hz), id,
        format, data, size, hz)
PASS_ON(void, alDeleteBuffers, (ALsizei count, const ALuint* ids), count, ids)
PASS_ON(void, alDeleteSources, (ALsizei count, const ALuint* ids), count, ids)
PASS_ON(void, alGenBuffers, (ALsizei count, ALuint* ids), count, ids)
PASS_ON(void, alGenSources, (ALsizei count, ALuint* ids), count, ids)
PASS_ON(void, alGetBufferi, (ALuint id, ALenum key, ALint* value), id, key, value)
PASS_ON(ALenum, alGetError, ())
PASS_ON(void, alGetSourcei, (ALuint id, ALenum key, ALint* value), id, key, value)
PASS_ON(void, alListenerf, (ALenum key, ALfloat value), key, value)
PASS_ON(void, alListenerfv, (ALenum key, const ALfloat* values), key, values)
PASS_ON(void, alSourcePlay, (ALuint id), id)
PASS_ON(void, alSourceStop, (ALuint id), id)
PASS_ON(void, alSourcef, (ALuint id, ALenum key, ALfloat value), id, key, value)
PASS_ON(void, alSourcei, (ALuint id, ALenum key, ALint value), id, key, value)
PASS_ON(void, alSource3f, (ALuint id, ALenum key, ALfloat x, ALfloat y, ALfloat z), id, key, x, y, z)
PASS_ON(void, alListener3f, (ALenum key, ALfloat x, ALfloat y, ALfloat z), key, x, y, z)
// NOLINTEND(*-macro-parentheses, *-inconsistent-declaration-parameter-name)
