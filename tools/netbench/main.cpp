// What the netcode costs a server's processor: with many players, and when someone joins or is repaired.
#include <backstep/rules.hpp>

#include <fmt/core.h>

#include "arena/arena.hpp"
#include "netbench/rig.hpp"
#include "runtime/program/program.hpp"

namespace backstep::netbench {
namespace {

/// Nothing to simulate, and sticks that move as often as Arena's bots' do.
struct Sticks {
    struct State {
        std::uint32_t sum = 0;

        static constexpr void fields(auto&& visit, auto&... state) { visit("sum", state.sum...); }
    };

    static GameIdentity identity() { return {.name = "sticks", .held_bytes = 3, .seats = kMaxPlayers}; }
    static State start(const MatchSetup& /*setup*/) { return {}; }
    static void step(State& state, const Step& step) { state.sum += step.inputs.players[0].held[0]; }
};

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values.at(values.size() / 2);
}

/// What so many clients send is recorded, and then played to a server that has the processor's caches to
/// itself.
class Crowded {
public:
    static constexpr std::size_t kJoiningTicks = 360;
    static constexpr std::size_t kTicks = 600;

    explicit Crowded(int players) : players_(players) {
        Rig rig(game_, "", 0);
        for (int player = 0; player < players; ++player) rig.connect(ClientConfig());
        while (script_.size() < kJoiningTicks + kTicks)
            rig.run_server(script_.emplace_back(rig.run_clients()));
    }

    [[nodiscard]] double tick_us() const {
        Rig rig(game_, "", 0);
        for (int player = 0; player < players_; ++player) rig.connect(std::nullopt);
        std::vector<double> times;
        times.reserve(script_.size());
        for (const Rig::Packets& arrivals : script_) times.push_back(rig.run_server(arrivals).us);
        rig.require_all_in_sync();
        return median({times.begin() + kJoiningTicks, times.end()});
    }

private:
    GameDefinition game_ = define_game<Sticks>();
    int players_;
    std::vector<Rig::Packets> script_;
};

void compare_crowds() {
    const Crowded few(64);
    const Crowded many(256);
    std::vector<double> times;
    std::vector<double> ratios;
    for (int round = 0; round < 9; ++round) {
        times.push_back(few.tick_us());
        ratios.push_back(many.tick_us() / times.back());
    }
    fmt::print("a tick's network work: {:.0f} us for 64 players, and {:.2f} times that for 256\n",
               median(times), median(ratios));
}

/// Two servers play the same match, and a spectator troubles one of them.
void compare_ticks(const std::string& scene) {
    const GameDefinition game = arena::definition();
    Rig calm(game, scene, 8);
    Rig troubled(game, scene, 8);
    const auto run = [&](Tick ticks, std::vector<double>& first, std::vector<double>& sending) {
        for (; ticks > 0; --ticks) {
            const Rig::Packets arrivals = troubled.run_clients();
            const double before_us = ticks % 2 == 0 ? calm.run_server({}).us : 0;
            const Rig::Cost cost = troubled.run_server(arrivals);
            const double ratio = cost.us / (ticks % 2 == 0 ? before_us : calm.run_server({}).us);
            if (cost.began_snapshot) first.push_back(ratio);
            if (cost.sent_chunks) sending.push_back(ratio);
        }
    };
    std::array<std::vector<double>, 3> ratios;
    run(120, ratios[0], ratios[2]);
    for (Tick round = 0; round < 12; ++round) {
        troubled.connect(ClientConfig{.spectator = true});
        run(180 + round % 2, ratios[0], ratios[2]);
        troubled.last_client().inject_desync();
        run(80, ratios[1], ratios[2]);
        troubled.require_all_in_sync();
        troubled.disconnect_last();
    }
    fmt::print(
        "a tick of {} with 8 bots takes {:.2f} times as long when a join starts, {:.2f} when a repair does, "
        "and {:.2f} while either is sent\n",
        scene, median(ratios[0]), median(ratios[1]), median(ratios[2]));
}

}  // namespace
}  // namespace backstep::netbench

int main() {
    return backstep::runtime::run_program("backstep-netbench", [] {
        backstep::netbench::compare_crowds();
        backstep::netbench::compare_ticks("city");
        return 0;
    });
}
