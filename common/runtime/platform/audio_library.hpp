// Only the client links it.
#pragma once

namespace backstep::runtime {

/// Keeps OpenAL and ALSA from writing to standard error, as both do without a sound card, unless
/// ALSOFT_LOGLEVEL is set. It changes the environment, so call it before any thread starts.
void quieten_audio_libraries();

}  // namespace backstep::runtime
