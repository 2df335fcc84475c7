#include "admin_desk.hpp"

#include <backstep/error.hpp>

#include <fmt/format.h>

#include "base/text.hpp"
#include "netcode/protocol/text.hpp"
#include "runtime/admin/socket_folder.hpp"
#include "runtime/program/log.hpp"

namespace backstep::server {
namespace {

using runtime::Ban;
using Action = runtime::AdminRequest::Action;

std::string reason_of(const runtime::AdminRequest& request) {
    return clean_text(trimmed(request.reason), runtime::kMaxBanReasonBytes);
}

}  // namespace

void AdminDesk::listen(const std::string& path) {
    listener_.emplace(path, [this](const Request& request) {
        Reply reply = answer(request);
        // Chat has its own line.
        if (request.action != Action::players && request.action != Action::bans &&
            request.action != Action::say)
            runtime::log_info("admin: " + reply.text);
        return reply;
    });
    path_ = path;
}

void AdminDesk::open(const std::string& path, const std::string& state_folder,
                     const runtime::Address& address) {
    std::string chosen = path;
    try {
        if (path.empty()) chosen = runtime::prepare_admin_socket(state_folder, address);
        runtime::make_private_folders(std::filesystem::path(chosen).parent_path());
        listen(chosen);
    } catch (const std::runtime_error& error) {
        const std::string failure = fmt::format("cannot make the admin socket{}{}: {}",
                                                chosen.empty() ? "" : " ", chosen, error.what());
        if (!path.empty()) throw UsageError(failure);
        runtime::log_warning(failure + "; the server goes on without one");
    }
}

void AdminDesk::close() {
    parts_.calls.close();
    listener_.reset();
}

AdminDesk::Reply AdminDesk::answer(const Request& request) {
    switch (request.action) {
        case Action::ban: return ban(request.argument, reason_of(request));
        case Action::unban: return unban(request.argument);
        case Action::bans: return list_bans();
        case Action::scene: return change_scene(request.argument);
        default: return parts_.calls.call([&] { return act(request); });
    }
}

/// A key or an address is never taken for a name, since a player could call itself by another's.
AdminDesk::Reply AdminDesk::ban(const std::string& whom, const std::string& reason) {
    if (const std::optional<std::string> target = runtime::ban_target(whom)) {
        const bool is_new = parts_.bans.add({{*target, "", reason}}) > 0;
        const std::size_t kicked =
            parts_.calls.call([&] { return kick_all_with(*target, ban_notice(reason)); });
        return {true, fmt::format("{} {}; kicked {}", *target, is_new ? "is banned" : "was banned already",
                                  counted(kicked, "client"))};
    }
    netcode::PlayerStats player;
    const std::string address = parts_.calls.call([&] {
        player = client_named(whom);
        return runtime::ban_target(parts_.peers.all().at(player.peer).address.host);
    });
    const std::string key = netcode::key_text(player.key);
    parts_.bans.add({{key, player.name, reason}, {address, player.name, reason}});
    parts_.calls.call([&] {
        // It may have reconnected while the file was written.
        for (const netcode::PlayerStats& other : parts_.core.everyone()) {
            if (!other.bot && other.key == player.key && other.name == player.name)
                parts_.peers.kick(other.peer, ban_notice(reason));
        }
    });
    return {true,
            fmt::format("{} is banned, by the key {} and by the address {}", player.name, key, address)};
}

AdminDesk::Reply AdminDesk::unban(const std::string& whom) {
    const std::optional<std::string> target = runtime::ban_target(whom);
    const std::vector<Ban> lifted = parts_.bans.remove(
        [&](const Ban& ban) { return target ? ban.target == *target : !whom.empty() && ban.name == whom; });
    if (lifted.empty()) throw std::runtime_error(fmt::format("there is no ban of '{}'", whom));
    std::vector<std::string> targets;
    std::ranges::transform(lifted, std::back_inserter(targets), &Ban::target);
    return {true, fmt::format("no longer banned: {}", fmt::join(targets, ", "))};
}

AdminDesk::Reply AdminDesk::list_bans() {
    std::vector<Ban> bans = parts_.bans.list();
    std::string text = counted(bans.size(), "ban");
    return {.done = true, .text = std::move(text), .bans = std::move(bans)};
}

AdminDesk::Reply AdminDesk::change_scene(const std::string& scene) {
    const std::uint32_t match = parts_.calls.call([&] { return parts_.core.status().number + 1; });
    LoadedScene loaded = parts_.scenes.load_chosen(scene, match);
    const std::string name = loaded.name;
    parts_.calls.call([&] { parts_.rotation.change_to(std::move(loaded)); });
    return {true, fmt::format("the match has ended, and {} follows", name)};
}

AdminDesk::Reply AdminDesk::act(const Request& request) {
    if (request.action == Action::players) return list_players();
    if (request.action == Action::pause || request.action == Action::resume)
        return set_paused(request.action == Action::pause);
    if (request.action == Action::say) {
        const std::string_view text = trimmed(request.argument);
        if (text.empty() || text.size() > kMaxChatBytes)
            throw std::runtime_error(
                fmt::format("a line of chat has 1 to {} bytes, not {}", kMaxChatBytes, text.size()));
        parts_.core.say(text, std::nullopt);
        return {true, fmt::format("said: {}", text)};
    }
    const netcode::PlayerStats player = client_named(request.argument);
    if (request.action == Action::kick) {
        const std::string reason = reason_of(request);
        parts_.peers.kick(player.peer, "you were kicked by the host" + (reason.empty() ? "" : ": " + reason));
        return {true, player.name + " is kicked"};
    }
    parts_.core.set_muted(player.peer, request.action == Action::mute);
    return {true, player.name + (request.action == Action::mute ? " is muted" : " may chat")};
}

AdminDesk::Reply AdminDesk::list_players() const {
    Reply reply{true};
    for (const netcode::PlayerStats& stats : parts_.core.everyone()) {
        runtime::AdminPlayer player{stats.name, stats.slot, stats.bot, stats.muted, stats.rtt_ms};
        if (!stats.bot) {
            player.key = netcode::key_text(stats.key);
            player.address = runtime::address_text(parts_.peers.all().at(stats.peer).address.host);
        }
        reply.players.push_back(std::move(player));
    }
    std::ranges::stable_sort(reply.players, {}, &runtime::AdminPlayer::slot);
    const auto spectators =
        static_cast<std::size_t>(std::ranges::count(reply.players, kNoSlot, &runtime::AdminPlayer::slot));
    const MatchStatus& status = parts_.core.status();
    constexpr std::array kPhases{"is playing", "is waiting for players", "is paused", "has ended",
                                 "has ended"};
    static_assert(kPhases.size() == static_cast<std::size_t>(MatchPhase::count));
    reply.text =
        fmt::format("{} and {}; match {}{}{} {}", counted(reply.players.size() - spectators, "player"),
                    counted(spectators, "spectator"), status.number, status.scene.empty() ? "" : " in ",
                    status.scene, kPhases.at(static_cast<std::size_t>(status.phase)));
    return reply;
}

AdminDesk::Reply AdminDesk::set_paused(bool paused) {
    parts_.core.set_paused(paused);
    if (parts_.core.status().phase != (paused ? MatchPhase::paused : MatchPhase::playing))
        throw std::runtime_error("the match has ended; try again once the next has begun");
    return {true, paused ? "the match is paused" : "the match is playing"};
}

netcode::PlayerStats AdminDesk::client_named(const std::string& name) const {
    const std::vector<netcode::PlayerStats> everyone = parts_.core.everyone();
    const auto found = std::ranges::find(everyone, name, &netcode::PlayerStats::name);
    if (found == everyone.end()) throw std::runtime_error(fmt::format("nobody here is called '{}'", name));
    if (found->bot) throw std::runtime_error(fmt::format("{} is one of the server's own bots", name));
    return *found;
}

std::size_t AdminDesk::kick_all_with(const std::string& target, const std::string& notice) {
    std::size_t kicked = 0;
    for (const auto& [id, peer] : parts_.peers.all()) {
        if (peer.kicked ||
            (netcode::key_text(peer.key) != target && runtime::ban_target(peer.address.host) != target))
            continue;
        parts_.peers.kick(id, notice);
        ++kicked;
    }
    return kicked;
}

}  // namespace backstep::server
