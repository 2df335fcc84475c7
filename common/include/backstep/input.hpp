// What players do. Inputs are the only way that anything enters a simulation.
#pragma once

#include <backstep/slots.hpp>

#include <string>
#include <vector>

namespace backstep {

/// State T is what stepping state T-1 with the inputs of tick T gives. State 0 is the scene as loaded.
using Tick = std::int64_t;
/// A time on a monotonic clock, or a length of time.
using Micros = std::int64_t;

inline constexpr int kMinTickRate = 15;
inline constexpr int kMaxTickRate = 240;
inline constexpr std::size_t kMaxHeldBytes = 14;

inline constexpr std::size_t kMaxPayloadTypeBytes = 24;
// The most bytes of a Payload, by its use.
inline constexpr std::size_t kMaxCommandBytes = 4096;
inline constexpr std::size_t kMaxPlayerDataBytes = 960;
inline constexpr std::size_t kMaxGameMessageBytes = 1024;

/// One player's controls for one tick. Every bit pattern can arrive from the network.
struct Input {
    /// Sticks and held buttons, laid out by the game. They are repeated while a player's input is missing.
    std::array<std::uint8_t, kMaxHeldBytes> held{};
    /// One bit for each one-shot action. A press is never repeated or guessed; a late one acts once, late.
    std::uint16_t pressed = 0;

    bool operator==(const Input&) const = default;

    /// So that a state can keep one.
    static constexpr void fields(auto&& visit, auto&... input) {
        visit("held", input.held...);
        visit("pressed", input.pressed...);
    }
};

/// A value of one of the game's own types: `pack` in payload.hpp makes it, and `unpack` reads it. Any bytes
/// can arrive from the network.
struct Payload {
    std::string type{};  ///< Lower-case letters, digits and '_'. Empty: no value.
    std::vector<std::byte> bytes{};

    bool operator==(const Payload&) const = default;
};

/// Every machine's step gets it exactly once, on one tick and in one order.
struct GameCommand {
    PlayerSlot from = kNoSlot;  ///< kNoSlot: the server.
    std::uint32_t number = 0;   ///< As Client::send_command returned it. Zero from the server and its bots.
    Payload payload{};

    bool operator==(const GameCommand&) const = default;
};

/// A change of who plays. A slot has at most one on a tick.
struct PlayerEvent {
    enum class Kind : std::uint8_t {
        joined,    ///< Its first tick in `present`.
        left,      ///< For good. It is the first tick without the player, unless `lost` came before.
        lost,      ///< Its connection is. It is the first tick without it, and the seat is kept for a minute.
        returned,  ///< It is present on a new connection. No `lost` came before if it was back first.
        count
    };

    Kind kind = Kind::joined;
    PlayerSlot slot = 0;
    // For `joined` and `returned`:
    std::string name{};
    /// As Visitor::key. Players who share a client share it, and a server's bot has none.
    std::string key{};
    Payload data{};  ///< As Visitor::data.

    bool operator==(const PlayerEvent&) const = default;
};

/// Everything that enters one tick.
struct TickInputs {
    Slots present{};
    std::array<Input, kMaxPlayers> players{};  ///< All zero for an absent slot.
    std::vector<PlayerEvent> events{};         ///< By rising slot.
    std::vector<GameCommand> commands{};       ///< Each is the server's, or of a player who is present.
    /// The match stands still on this tick, and no step gets these inputs. Only a recording shows it.
    bool paused = false;

    [[nodiscard]] bool has(std::size_t slot) const { return present.has(slot); }
    void set(std::size_t slot, const Input& input) {
        present.add(slot);
        players[slot] = input;
    }
    void remove(std::size_t slot) {
        present.remove(slot);
        players[slot] = {};
    }
    bool operator==(const TickInputs&) const = default;
};

}  // namespace backstep
