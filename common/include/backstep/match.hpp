// What goes on around the simulation: messages, the course of a match, and a game's own code on the server.
#pragma once

#include <backstep/game.hpp>

#include <functional>

namespace backstep {

inline constexpr std::size_t kMaxChatBytes = 240;
inline constexpr std::size_t kMaxResultBytes = 200;
/// Of a server's list.
inline constexpr std::size_t kMaxScenes = 100;

/// It arrives once and in its sender's order, but on no particular tick, so a step must not see it.
struct GameMessage {
    bool from_server = false;
    PlayerSlot from = kNoSlot;  ///< kNoSlot for a spectator too.
    std::string name{};         ///< The sender's; "server" is no player's.
    bool to_all = true;
    Payload payload{};
};

/// Its text is UTF-8 on one line, without control characters.
struct ChatLine {
    bool from_server = false;
    PlayerSlot from = kNoSlot;
    std::string name{};
    bool to_all = true;
    std::string text{};
};

/// The simulation runs only while `playing`.
enum class MatchPhase : std::uint8_t {
    playing,
    waiting,  ///< For players to come, and to be ready.
    paused,
    ended,    ///< The result is shown.
    loading,  ///< The next match.
    count
};

struct MatchStatus {
    std::uint32_t number = 0;  ///< Counts the server's matches from 1.
    MatchPhase phase = MatchPhase::playing;
    std::string scene{};
    std::optional<Tick> ends_at{};  ///< The tick on which the phase is over at the latest.
    std::string result{};           ///< Once it has ended.
    // While it waits:
    int players_needed = 0;  ///< How many more must come.
    Slots ready{};
    /// For each of the server's scenes, how many players want it next. Empty if there is no vote.
    std::vector<std::uint16_t> votes{};

    bool operator==(const MatchStatus&) const = default;
};

struct MatchResult {
    std::string text{};  ///< Such as "Blue wins 3 : 1". "player 2" becomes that slot's name.
    /// A place in MatchSetup::scenes. Empty: the one with the most votes, or else the next in the list.
    std::optional<std::size_t> next_scene{};
};

/// What ServerRules::before_tick can do. Those that take a Payload throw std::invalid_argument if it is past
/// a limit.
class MatchControl {
public:
    virtual ~MatchControl() = default;

    [[nodiscard]] virtual const MatchStatus& status() const = 0;
    /// A command of the server's own, for the next tick that is played and has room. False if 256 are
    /// waiting.
    virtual bool issue(Payload command) = 0;
    /// To the clients of these players, or else to all, spectators too.
    virtual void send(Payload message, std::optional<Slots> to) = 0;
    virtual void say(std::string_view text, std::optional<Slots> to) = 0;
    virtual void set_paused(bool paused) = 0;
    /// Nothing happens if it has ended already.
    virtual void end_match(MatchResult result) = 0;
};

/// A game's own code that only the server runs, on its simulation thread. All of it is optional, and none of
/// it need be deterministic. The state is the newest.
struct ServerRules {
    /// Return the reason to refuse a player's or a bot's command, or an empty text. The step must still check
    /// it: the sender predicts it, and a command before it on the same tick may have spent the money.
    std::function<std::string(const GameState&, const GameCommand&)> check_command{};
    /// The same for a message, chat included, which has the type "chat" and its text as the bytes.
    std::function<std::string(const GameState&, const GameMessage&)> check_message{};
    /// In every phase.
    std::function<void(const GameState&, MatchControl&)> before_tick{};
    /// After each step. A result ends the match. With `time_up` it ends anyway, by `--match-seconds`.
    std::function<std::optional<MatchResult>(const GameState&, bool time_up)> result{};
    /// Whether players vote for the next scene, where the server has several.
    bool vote = false;
};

/// Something that a player picks before joining, such as a team. See Picks, in payload.hpp.
struct JoinChoice {
    std::string name{};                  ///< Such as "team", for the menu and for `--choose team=blue`.
    std::vector<std::string> options{};  ///< The default first. At most 256.
};

}  // namespace backstep
