// What the netcode needs from a game: a state that is cheap to copy, and a pure step. rules.hpp implements
// these classes from a field list.
#pragma once

#include <backstep/fields.hpp>
#include <backstep/input.hpp>
#include <backstep/region.hpp>

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace backstep {

class Asset;

/// Something to show or play, such as an impact. It is output of a step, and never read by one.
struct Effect {
    /// Together these say that an effect in a re-run is the same effect, even if it has moved by up to three
    /// ticks.
    std::uint32_t kind = 0;
    std::uint32_t subject = 0;
    std::uint32_t other = 0;

    std::array<float, 3> position_m{};
    float strength = 0;
};

enum class EffectStatus : std::uint8_t { predicted, confirmed, cancelled };

/// Each effect is delivered once as predicted, then once as either confirmed or cancelled, under one id.
/// Those that are open when the client finishes get no outcome, and with 4,096 open, further ones are
/// dropped.
struct EffectEvent {
    std::uint64_t id = 0;
    Tick tick = 0;
    EffectStatus status = EffectStatus::predicted;
    Effect effect;
};

/// All that affects the next tick. A state, and every copy of it, belongs to one thread at a time.
/// Each method that takes another state gets one of its own type.
class GameState {
public:
    virtual ~GameState() = default;

    /// Becomes a copy of `other`. This is both the save and the restore of a rollback, so keep it cheap.
    virtual void assign(const GameState& other) = 0;
    /// Equal for equal states, on every platform.
    [[nodiscard]] virtual std::uint64_t hash() const = 0;
    /// Appends the whole state: a process with no files continues from these bytes and `list_assets`.
    virtual void save(std::vector<std::byte>& out) const = 0;
    /// Reads untrusted bytes. On any fault it throws a std::runtime_error and changes nothing.
    virtual void load(std::span<const std::byte> bytes) = 0;
    /// Appends what differs from `theirs`, until `out` holds `limit` entries.
    virtual void diff(const GameState& theirs, std::size_t limit,
                      std::vector<FieldDifference>& out) const = 0;
    /// How far the most displaced visible object is from its place in `other`.
    [[nodiscard]] virtual float distance_m(const GameState& other) const = 0;
    /// Optional, with prediction culling: the same for the objects in the regions alone.
    [[nodiscard]] virtual float distance_within_m(const GameState& other,
                                                  std::span<const Region> /*regions*/) const {
        return distance_m(other);
    }
    /// Flips one low bit, to rehearse a desync, and names it as `diff` would. Empty if there is none to flip.
    virtual std::optional<FieldName> inject_desync() = 0;
    /// Optional. Names what `load` would refuse, as in "tanks[2] hp is NaN"; empty if there is nothing. A
    /// server asks after each step. What equals `before`, which may be null, need not be looked at.
    [[nodiscard]] virtual std::string find_invalid(const GameState* /*before*/) const { return {}; }
    /// For a state that names assets, as a World with a mesh does: appends them. Backstep gives them to each
    /// process before its `load`.
    virtual void list_assets(std::vector<std::shared_ptr<const Asset>>& /*out*/) const {}
    /// True promises that `save` and `list_assets` of a copy may run on another thread, while the copy's own
    /// thread goes on with other copies. That holds for plain members, Tables and Worlds. A server then
    /// spends no tick on a snapshot.
    [[nodiscard]] virtual bool saves_on_any_thread() const { return false; }
};

inline constexpr std::size_t kMaxGameNameBytes = 32;

/// What two machines must share to play together.
struct GameIdentity {
    std::string name;
    /// Goes up with each change to what a step computes, and to how a state is saved or hashed.
    std::uint32_t revision = 0;
    std::uint8_t held_bytes = 0;  ///< How much of Input::held the game uses. The rest must be zero.
    std::uint16_t seats = 64;     ///< The most players, up to kMaxPlayers. Their slots are below this.
};

/// A player or a spectator who asks to join.
struct Visitor {
    /// Its identity key, as 64 hexadecimal digits. The client has proven that it owns it, and keeps it from
    /// one match to the next.
    std::string key;
    std::string name;           ///< Whatever it chose.
    PlayerSlot slot = kNoSlot;  ///< The one that it will get; kNoSlot for a spectator.
    Payload data{};             ///< Whatever it sent as ClientOptions::data, such as a loadout.
    /// On a server that takes tickets, the matchmaker vouches for this, for `data`, and for `name` if it gave
    /// one.
    std::string account{};
};

/// How many objects a step worked out, and for how many it took the results of an earlier run of that tick.
struct StepWork {
    std::uint32_t simulated = 0;
    std::uint32_t reused = 0;
};

/// The rules. A Game may keep caches between steps, as long as dropping them never changes a result.
class Game {
public:
    virtual ~Game() = default;

    [[nodiscard]] virtual GameIdentity identity() const = 0;
    /// An empty state, to assign or load into.
    [[nodiscard]] virtual std::unique_ptr<GameState> new_state() const = 0;
    /// Advances `state` by one tick and appends its effects. The result depends on `state` and `inputs` only.
    virtual void step(GameState& state, const TickInputs& inputs, std::vector<Effect>& effects) = 0;
    /// Optional, for prediction culling: appends where that player needs the world predicted. With none,
    /// all of it is. It need not be deterministic.
    virtual void add_predicted_regions(const GameState& /*state*/, PlayerSlot /*player*/,
                                       std::vector<Region>& /*out*/) const {}
    /// Goes with that. As `step`, for a tick that is not confirmed, but it may leave what is outside the
    /// regions where it is. True if it left nothing out; otherwise the tick is stepped again when it is
    /// confirmed.
    virtual bool predict(GameState& state, const TickInputs& inputs, std::vector<Effect>& effects,
                         std::span<const Region> /*regions*/) {
        step(state, inputs, effects);
        return true;
    }
    /// Optional, for the graphs.
    [[nodiscard]] virtual StepWork last_step_work() const { return {}; }
    /// Optional, for colouring a rollback's work: appends the ids of the bodies that the latest step worked
    /// out.
    virtual void list_simulated(std::vector<std::uint32_t>& /*ids*/) const {}
    /// Optional, for `bench`: changes GameOptions::reuse_results, and says whether it could.
    virtual bool set_reuse_results(bool /*reuse*/) { return false; }
    /// Optional. A server asks after each step, and logs the answer unless it is empty.
    virtual std::string take_warning(const GameState& /*state*/) { return {}; }
};

struct SceneView;

/// Describes states as a SceneView. It may share pages with them, and so belongs to their thread.
class SceneViewer {
public:
    virtual ~SceneViewer() = default;
    /// `view` is always the same one, empty at first and then as the last call left it, so only what has
    /// changed needs writing.
    virtual void update(const GameState& state, SceneView& view) = 0;
    /// Appends the body's name, as GameState::diff calls it. Nothing means "body ID".
    virtual void append_name(const GameState& /*state*/, std::uint32_t /*id*/, std::string& /*out*/) const {}
};

/// Makes up a player's input: a keyboard, or a bot. Asked once for each tick, in order; it need not be
/// deterministic, because only its answers are simulated.
class Controller {
public:
    virtual ~Controller() = default;
    /// `state` is the newest one known, in which `self` may not have entered yet.
    virtual Input next_input(const GameState& state, PlayerSlot self) = 0;
    /// Optional. Asked after each `next_input`, for that tick's commands. One that finds 64 of this client's
    /// still under way is refused.
    virtual void add_commands(const GameState& /*state*/, PlayerSlot /*self*/,
                              std::vector<Payload>& /*out*/) {}
};

}  // namespace backstep
