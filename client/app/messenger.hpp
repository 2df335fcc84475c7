#pragma once

#include <backstep/standard_client.hpp>

#include "menu/chat_box.hpp"
#include "menu/wishes.hpp"

namespace backstep::client {

/// Carries all but the inputs between the screens and a Client: wishes, chat, and the game's own traffic.
class Messenger {
public:
    /// Both must outlive it. `joined_with` is the data of each of our players.
    Messenger(Client& client, const ClientDefinition& definition, const std::vector<Picks>& joined_with);

    [[nodiscard]] Wishes& wishes() { return wishes_; }
    /// Once a frame. `view` and `pressed` are for Exchange. A change of picks that the server refuses is
    /// undone, and `chat` says why.
    void update(const SceneView& view, std::span<const std::uint16_t> pressed, ChatBox& chat, Micros now);

private:
    /// Of one player.
    struct SentPicks {
        Picks accepted;
        Picks asked = accepted;
        std::optional<std::uint32_t> command{};  ///< That has no outcome yet.
        bool changed = false;                    ///< Since the join.
        bool due = false;
    };

    void begin_match();
    void send_wishes();
    /// False if the outcome is of another command.
    bool settle_picks(const CommandOutcome& outcome, ChatBox& chat, Micros now);

    Client& client_;
    const ClientDefinition& definition_;
    Wishes wishes_;
    std::vector<SentPicks> picks_;
    std::optional<std::size_t> vote_;
    std::set<std::string> muted_;
    std::uint32_t match_ = 0;
};

}  // namespace backstep::client
