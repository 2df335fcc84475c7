// The C example's game, written in C++. With "serve" as its first argument it is the server.
#include <backstep/physics.hpp>
#include <backstep/rules.hpp>

namespace {

using namespace backstep;

struct Fighter {
    std::uint32_t body = 0;
    std::uint32_t falls = 0;
    float dash_wait = 0;

    static constexpr void fields(auto&& visit, auto&... fighter) {
        visit("body", fighter.body...);
        visit("falls", fighter.falls...);
        visit("dash_wait", fighter.dash_wait...);
    }
};

struct Ring {
    physics::World world;
    std::uint64_t seed = 0;
    std::array<Fighter, 8> fighters{};

    static constexpr void fields(auto&& visit, auto&... ring) {
        visit("world", ring.world...);
        visit("seed", ring.seed...);
        visit("fighters", ring.fighters...);
    }
};

struct Rules {
    using State = Ring;

    static GameIdentity identity() { return {.name = "sumo", .revision = 1, .held_bytes = 2, .seats = 8}; }

    static Ring start(const MatchSetup& setup) {
        Ring ring{.seed = setup.seed};
        ring.world.add_body({.type = physics::BodyType::fixed,
                             .shape = ShapeKind::cylinder,
                             .radius_m = 5,
                             .position_m = {0, -0.5F, 0}});
        return ring;
    }

    static void step(Ring& ring, const Step& step) {
        for (std::size_t slot = 0; slot < ring.fighters.size(); ++slot) {
            Fighter& fighter = ring.fighters[slot];
            const bool present = step.inputs.has(slot);
            if (fighter.body != 0 && (!present || ring.world.motion(fighter.body).position_m.y < -5)) {
                ring.world.remove_body(fighter.body);
                fighter = {.falls = present ? fighter.falls + 1 : 0};
            }
            if (!present) continue;
            if (fighter.body == 0) {
                const SinCos way =
                    sin_cos(static_cast<float>(Random(ring.seed, step.tick, slot).bits() % 628) / 100);
                fighter.body = ring.world.add_body({.shape = ShapeKind::sphere,
                                                    .position_m = {3 * way.cos, 2, 3 * way.sin},
                                                    .restitution = 0.5F,
                                                    .mass_kg = 10});
            }
            const Input& input = step.inputs.players[slot];
            const Vec3 push(static_cast<std::int8_t>(input.held[0]), 0,
                            static_cast<std::int8_t>(input.held[1]));
            fighter.dash_wait = std::max(fighter.dash_wait - step.tick_s, 0.0F);
            if ((input.pressed & 1) != 0 && fighter.dash_wait == 0) {
                fighter.dash_wait = 2;
                ring.world.apply_impulse(fighter.body, push / 2.0F);
            }
            ring.world.apply_force(fighter.body, push);
        }
        step.advance(ring.world);
    }
};

}  // namespace

int main(int argc, char** argv) {
    if (argc > 1 && std::string_view(argv[1]) == "serve")
        return server_main(define_game<Rules>(), argc - 1, argv + 1);
    return commands_main(define_game<Rules>(), argc, argv);
}
