#pragma once

#include <backstep/standard_client.hpp>

#include <deque>
#include <map>
#include <random>

namespace backstep::client {

/// Sparks, trails and a game's decoration. They belong to the view only, and move with the frames.
class VisualEffects {
public:
    /// Beyond these, a new spark or trail does not appear.
    static constexpr std::size_t kMaxSparks = 1024;
    static constexpr std::size_t kMaxTrails = 128;

    explicit VisualEffects(const ClientDefinition& client)
        : respond_(client.respond), decorate_(client.decorate) {}

    /// An effect may throw sparks, and a cancelled one takes them back.
    void note(const EffectEvent& event, const SceneView& view);
    /// Once a frame, with the scene that is about to be drawn.
    void advance(SceneView& view, float elapsed_s, PlayerSlot self = kNoSlot);
    [[nodiscard]] std::span<const Streak> streaks() const { return frame_.streaks; }
    [[nodiscard]] std::span<const GroundMark> ground_marks() const { return frame_.ground_marks; }

private:
    struct Spark {
        std::uint64_t cause = 0;  ///< The id of its effect.
        Vec3 position_m{};
        Vec3 velocity{};
        float radius_m = 0;
        float life_s = 0;
        std::uint32_t colour = 0;
        float age_s = 0;
    };
    struct Footprint {
        Vec3 position_m{};
        float age_s = 0;
    };
    struct Trail {
        std::deque<Footprint> prints;  ///< The newest comes first.
        bool seen = false;
    };

    void burst(std::uint64_t cause, const SparkBurst& sparks);
    void cancel(std::uint64_t cause);
    void move_sparks(float elapsed_s);
    void draw_trail(const BodyView& body, Trail& trail, float elapsed_s);

    decltype(ClientDefinition::respond) respond_;
    decltype(ClientDefinition::decorate) decorate_;
    Decoration frame_;
    std::vector<Spark> sparks_;
    std::map<std::uint32_t, Trail> trails_;  ///< By body.
    std::minstd_rand random_;
};

}  // namespace backstep::client
