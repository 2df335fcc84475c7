// Reading a recording from code.
#pragma once

#include <backstep/program.hpp>
#include <backstep/scene_view.hpp>

namespace backstep {

struct RecordingInfo {
    GameIdentity game;
    int tick_rate = 60;
    std::string server_name;
    std::string scene;
    std::string build;
    std::int64_t start_time_s = 0;  ///< Since 1970, in UTC.
};

struct RecordedEvent {
    /// `differed` is on the tick of a `desynced`, if the client could compare the two states.
    enum class Kind : std::uint8_t { entered, left, desynced, repaired, ended, differed, count };

    Tick tick = 0;  ///< A player is in the match on the ticks of both `entered` and `left`.
    Kind kind = Kind::entered;
    PlayerSlot slot = kNoSlot;  ///< kNoSlot for a spectator.
    std::string name;           ///< For `ended`, the match's result.
    FieldName what{};           ///< For `differed`: the first object and field that did.
};

/// A recording of any format and any simulation revision. It reads the file as it is asked to, and belongs to
/// one thread. A tick outside the recording counts as the nearest one inside.
class Replay {
public:
    /// Throws UsageError, which names the file.
    Replay(const GameDefinition& game, const std::string& path);
    ~Replay();

    [[nodiscard]] const RecordingInfo& info() const;
    [[nodiscard]] Tick first_tick() const;
    [[nodiscard]] Tick last_tick() const;
    /// False if it is cut off.
    [[nodiscard]] bool complete() const;
    /// By rising tick.
    [[nodiscard]] std::span<const RecordedEvent> events() const;
    /// By slot. Empty for a free one.
    [[nodiscard]] std::array<std::string, kMaxPlayers> players_at(Tick tick) const;

    // These three throw a std::runtime_error for damage.

    /// Those that led to the tick. The first tick has none.
    TickInputs inputs(Tick tick);
    std::uint64_t hash(Tick tick);
    /// Simulated again, and valid until the next call of this or `show`. The next tick costs one step, and a
    /// jump up to ten seconds' worth. It also throws if the game is another or has another revision, or if a
    /// hash differs.
    const GameState& state(Tick tick);

    enum class Source : std::uint8_t {
        simulation,  ///< Exact, as `state`.
        pose_track,  ///< To 1 mm, blended between samples. Any jump is quick, so it suits scrubbing.
        none,        ///< That part of the file is damaged, and the view is as it was.
    };
    /// Overwrites `view`, and says where it came from: from `wanted` if that can be had, or else from the
    /// next best.
    Source show(Tick tick, SceneView& view, Source wanted = Source::simulation);
    /// Why the last `show` did not use the source that was wanted, as a sentence; or empty.
    [[nodiscard]] const std::string& notice() const;

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace backstep
