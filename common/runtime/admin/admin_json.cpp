#include "runtime/admin/admin_json.hpp"

#include <nlohmann/json.hpp>

namespace backstep::runtime {

std::string to_json(const AdminReply& reply) {
    using Json = nlohmann::ordered_json;
    const auto or_null = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
    Json players = Json::array();
    for (const AdminPlayer& player : reply.players) {
        players.push_back({{"name", player.name},
                           {"slot", player.slot == kNoSlot ? Json() : Json(player.slot)},
                           {"bot", player.bot},
                           {"spectator", player.slot == kNoSlot},
                           {"muted", player.muted},
                           {"rtt_ms", player.rtt_ms},
                           {"key", or_null(player.key)},
                           {"address", or_null(player.address)}});
    }
    Json bans = Json::array();
    for (const Ban& ban : reply.bans)
        bans.push_back(
            {{"target", ban.target}, {"name", or_null(ban.name)}, {"reason", or_null(ban.reason)}});
    const Json all{{"done", reply.done}, {"text", reply.text}, {"players", players}, {"bans", bans}};
    return all.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace backstep::runtime
