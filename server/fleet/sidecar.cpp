#include "fleet/sidecar.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "runtime/platform/http.hpp"

namespace backstep::server {

using Json = nlohmann::json;

std::string Sidecar::ask(const char* method, const char* path, const std::string& json) const {
    runtime::HttpReply reply = runtime::ask_localhost(port_, method, path, json, kPatience);
    if (reply.status / 100 != 2)
        throw Refusal(
            fmt::format("{} {} gives {}: {}", method, path, reply.status, clean_text(reply.body, 200)));
    return std::move(reply.body);
}

void Sidecar::annotate(const std::string& key, const std::string& value) const {
    ask("PUT", "/metadata/annotation", Json{{"key", key}, {"value", clean_text(value)}}.dump());
}

void Sidecar::count_players(int players, int capacity) const {
    ask("PATCH", "/v1beta1/counters/players",
        Json{{"count", std::to_string(players)}, {"capacity", std::to_string(capacity)}}.dump());
}

GameServer Sidecar::game_server() const {
    const std::string text = ask("GET", "/gameserver", "");
    try {
        Json all = Json::parse(text);
        const Json& status = all.at("status");
        GameServer server{status.at("state"), {}, status.contains("/counters/players"_json_pointer)};
        if (const Json& annotations = all["object_meta"]["annotations"]; !annotations.is_null())
            annotations.get_to(server.annotations);
        return server;
    } catch (const Json::exception& error) {
        throw Refusal(std::string("GET /gameserver gives no GameServer: ") + error.what());
    }
}

}  // namespace backstep::server
