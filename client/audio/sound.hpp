#pragma once

#include <atomic>
#include <memory>

#include "runtime/platform/worker.hpp"
#include "world/camera.hpp"

namespace backstep::client {

class Mixer;

/// A match's sound, on the default device. A worker opens that and synthesizes the clips, which can take a
/// moment. Until then, and for good if there is no device, it is silent. There is one at a time.
class Sound {
public:
    explicit Sound(const ClientDefinition& client);
    ~Sound();

    /// Once a frame; see Mixer::play.
    void play(std::span<const EffectEvent> events, const SceneView& view, const Camera& listener,
              float volume, std::span<const Camera> companions = {});

private:
    std::unique_ptr<Mixer> mixer_;  ///< The worker's, until `ready_`.
    std::atomic<bool> ready_ = false;
    runtime::Worker worker_{[] {}};
};

}  // namespace backstep::client
