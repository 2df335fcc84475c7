#pragma once

#include <map>
#include <stdexcept>
#include <string>

#include "base/time.hpp"

namespace backstep::server {

using Annotations = std::map<std::string, std::string>;

/// What Agones knows of this server.
struct GameServer {
    std::string state;
    Annotations annotations;
    bool counts_players = false;  ///< It has a counter of that name.
};

/// The REST calls of the Agones SDK. Each throws std::runtime_error unless it has succeeded within kPatience.
class Sidecar {
public:
    static constexpr Micros kPatience = kSecond;

    /// It has answered, and with an error.
    class Refusal : public std::runtime_error {
    public:
        using std::runtime_error::runtime_error;
    };

    explicit Sidecar(std::uint16_t port) : port_(port) {}

    void ready() const { ask("POST", "/ready", "{}"); }
    void health() const { ask("POST", "/health", "{}"); }
    void shutdown() const { ask("POST", "/shutdown", "{}"); }
    /// Agones puts "agones.dev/sdk-" before the key.
    void annotate(const std::string& key, const std::string& value) const;
    void count_players(int players, int capacity) const;
    [[nodiscard]] GameServer game_server() const;

private:
    // NOLINTNEXTLINE(modernize-use-nodiscard): most replies say nothing
    std::string ask(const char* method, const char* path, const std::string& json) const;

    std::uint16_t port_;
};

}  // namespace backstep::server
