// The child's side of a StepProcess.
#include <map>

#include "commands/isolation/foreign_machine.hpp"
#include "commands/isolation/step_process.hpp"
#include "runtime/program/build_identity.hpp"
#include "runtime/program/program.hpp"

namespace backstep::commands {
namespace {

class StepServer {
public:
    StepServer(const GameDefinition& game, std::uint64_t seed) : definition_(game), machine_(seed) {}

    void serve(const runtime::Pipe& parent) {
        netcode::Bytes request;
        netcode::Bytes answer;
        while (receive_frame(parent, request)) {
            answer.clear();
            Writer out(answer);
            const auto fail = [&](const std::string& what) {
                answer.clear();
                out(false, what);
            };
            try {
                out(true);
                for (Reader in(request); in.remaining() > 0;) perform(in, out);
            } catch (const std::exception& error) {
                fail(error.what());
            } catch (...) {
                fail("something that is no std::exception");
            }
            if (!send_frame(parent, answer)) return;
        }
    }

private:
    struct Rules {
        std::unique_ptr<Game> game;
        bool other_maths = false;
    };

    GameState& state(Reader& in) { return *states_.at(take_raw<Handle>(in)); }

    void perform(Reader& in, Writer& out) {
        const auto operation = take_raw<Operation>(in);
        const auto handle = take_raw<Handle>(in);
        switch (operation) {
            case Operation::hello: {
                const GameIdentity ours = first_game_->identity();
                out(kStepProtocolVersion, ours.name, ours.revision, ours.held_bytes, ours.seats,
                    runtime::build_identity(definition_), runtime::executable_hash());
                return;
            }
            case Operation::make_game: {
                GameOptions options;
                in(options.threads, options.reuse_results, games_[handle].other_maths);
                games_[handle].game = definition_.make_game(options);
                return;
            }
            case Operation::make_state: states_[handle] = first_game_->new_state(); return;
            case Operation::make_bot:
                bots_[handle] = runtime::bot_maker(definition_)(take_raw<std::uint64_t>(in));
                return;
            case Operation::load_match: {
                MatchSetup setup;
                in(setup.scene, setup.tick_rate, setup.seed);
                states_[handle] = definition_.load_match(setup);
                return;
            }
            case Operation::drop:
                games_.erase(handle);
                states_.erase(handle);
                bots_.erase(handle);
                return;
            case Operation::step: return step(games_.at(handle), in, out);
            case Operation::next_input: return play(*bots_.at(handle), in, out);
            default: return perform(operation, *states_.at(handle), in, out);
        }
    }

    void perform(Operation operation, GameState& own, Reader& in, Writer& out) {
        netcode::Bytes bytes;
        std::vector<AssetRef> assets;
        switch (operation) {
            case Operation::assign: return own.assign(state(in));
            case Operation::hash: return put_raw(out, own.hash());
            case Operation::distance: return put_raw(out, own.distance_m(state(in)));
            case Operation::save:
                own.save(bytes);
                out(bytes);
                [[fallthrough]];
            case Operation::list_assets: own.list_assets(assets); return assets_.put(out, assets);
            case Operation::load: assets_.take(in(bytes), assets); return own.load(bytes);
            case Operation::inject:
                if (const std::optional<FieldName> name = own.inject_desync()) out(name->object, name->field);
                return;
            case Operation::diff: {
                const GameState& theirs = state(in);
                std::vector<FieldDifference> differences;
                own.diff(theirs, take_raw<std::uint64_t>(in), differences);
                for (const FieldDifference& difference : differences) {
                    put_raw(out(difference.name.object, difference.name.field), difference.ours);
                    put_raw(out, difference.theirs);
                }
                return;
            }
            default: throw std::logic_error("an operation is unknown");
        }
    }

    void play(Controller& bot, Reader& in, Writer& out) {
        const GameState& seen = state(in);
        const auto self = take_raw<PlayerSlot>(in);
        put_raw(out, bot.next_input(seen, self));
        std::vector<Payload> commands;
        bot.add_commands(seen, self, commands);
        for (const Payload& command : commands) out(command);
    }

    void step(Rules& rules, Reader& in, Writer& out) {
        GameState& stepped = state(in);
        const TickInputs inputs = take_inputs(in);
        effects_.clear();
        machine_.step(*rules.game, stepped, inputs, effects_, rules.other_maths);
        out(stepped.hash(), std::string(ForeignMachine::maths_function()));
        for (const Effect& effect : effects_) put_raw(out, effect);
    }

    const GameDefinition& definition_;
    ForeignMachine machine_;
    std::unique_ptr<Game> first_game_ = definition_.make_game({});  ///< It only makes states.
    std::map<Handle, Rules> games_;
    std::map<Handle, std::unique_ptr<GameState>> states_;
    std::map<Handle, std::unique_ptr<Controller>> bots_;
    SharedAssets assets_;
    std::vector<Effect> effects_;
};

}  // namespace

std::optional<int> serve_steps(const GameDefinition& game) {
    const char* variable = std::getenv(kChildVariable);
    if (variable == nullptr) return std::nullopt;
    const std::uint64_t seed = std::strtoull(variable, nullptr, 10);
    const runtime::Pipe parent = runtime::become_helper(kChildVariable);
    StepServer(game, seed).serve(parent);
    return 0;
}

}  // namespace backstep::commands
