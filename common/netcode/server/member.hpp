#pragma once

#include <map>

#include "netcode/protocol/mail_queue.hpp"
#include "netcode/protocol/rate_limit.hpp"
#include "netcode/server/command_inbox.hpp"
#include "netcode/server/remote_client.hpp"

namespace backstep::netcode {

/// All that the server keeps for one admitted connection, through all its matches.
struct Member {
    // In the bytes of `weight_of`: 8 KB of commands a second, and 4 KB of messages.
    static constexpr Rate kCommandRate{16 << 10, 125};
    static constexpr Rate kPostRate{8 << 10, 250};
    static constexpr Rate kChatRate{5, kSecond};
    /// Further messages for it are dropped, and it is told how many.
    static constexpr std::size_t kMaxWaitingMail = 256;

    /// `stats` has the first of `seated`, or a spectator.
    Member(Micros now, PlayerStats stats, std::vector<RosterEntry> seated,
           const RemoteClient::Surroundings& around, bool has_state)
        : players(std::move(seated)), client(now, std::move(stats), players.size(), around, has_state) {}

    [[nodiscard]] Slots slots() const {
        Slots all;
        for (const RosterEntry& player : players) all.add(player.slot);
        return all;
    }
    /// One for each player, or the spectator's.
    [[nodiscard]] std::vector<PlayerStats> all_stats() const {
        const PlayerStats& first = client.stats();
        std::vector<PlayerStats> all{first};
        for (std::size_t local = 1; local < players.size(); ++local) {
            all.push_back({.name = players[local].name,
                           .slot = players[local].slot,
                           .key = first.key,
                           .peer = first.peer,
                           .rtt_ms = first.rtt_ms,
                           .muted = first.muted,
                           .account = first.account});
        }
        return all;
    }

    std::vector<RosterEntry> players;  ///< Empty for a spectator.
    RemoteClient client;
    Wish wish;
    std::size_t standings_sent = 0;

    CommandInbox commands;
    RateLimit command_limit{kCommandRate};

    std::deque<Post> posts;  ///< From it; at most MailQueue::kWindow.
    RateLimit post_limit{kPostRate};
    RateLimit chat_limit{kChatRate};
    MailQueue mail{kMaxWaitingMail};
    std::size_t dropped_mail = 0;
};

using Members = std::map<PeerId, Member>;

/// Calls `serve(member)` for each, from `first` on and round again, until it returns false. `first` is then
/// that member, which starts the next round, so that a scarce budget is shared.
template <class Serve>
void take_turns(Members& members, PeerId& first, const Serve& serve) {
    auto next = members.lower_bound(first);
    for (std::size_t left = members.size(); left > 0; --left, ++next) {
        if (next == members.end()) next = members.begin();
        if (serve(next->second)) continue;
        first = next->first;
        return;
    }
}

}  // namespace backstep::netcode
