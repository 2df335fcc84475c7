#include "commands/isolation/step_process.hpp"

#include <fmt/core.h>

#include "runtime/platform/process.hpp"

namespace backstep::commands {
namespace {

constexpr Micros kStartPatience = 30 * kSecond;

runtime::ChildSetup child_setup(std::uint64_t seed, const std::string& program) {
    // The C library fills new and freed memory with this byte, but not what it keeps in its cache.
    const std::string tunables =
        fmt::format("glibc.malloc.tcache_count=0:glibc.malloc.perturb={}", 0xB8 + seed % 16);
    // A game's `main` may look at the arguments before it gets to `commands_main`.
    return {program.empty() ? runtime::own_program().string() : program,
            runtime::own_arguments(),
            {{kChildVariable, std::to_string(seed)}, {"GLIBC_TUNABLES", tunables}},
            runtime::ChildSetup::Link::pipe};
}

}  // namespace

class StepProcess::Object {
public:
    explicit Object(StepProcess& owner) : process(owner.shared_from_this()), handle(++owner.last_handle_) {}
    ~Object() { process->begin(Operation::drop, handle); }
    Object(const Object&) = delete;
    Object& operator=(const Object&) = delete;

    [[nodiscard]] Writer& begin(Operation operation) const { return process->begin(operation, handle); }
    [[nodiscard]] Reader& ask(Operation operation) const {
        process->begin(operation, handle);
        return process->await();
    }

    const std::shared_ptr<StepProcess> process;
    const Handle handle;
};

class StepProcess::RemoteState final : public GameState, public Object {
public:
    explicit RemoteState(StepProcess& owner) : Object(owner) { owner.begin(Operation::make_state, handle); }

    /// The handle of `state` in this process. One from elsewhere is first loaded into `visitor`.
    static Handle handle_of(StepProcess& owner, const GameState& state, std::optional<RemoteState>& visitor) {
        const auto* remote = dynamic_cast<const RemoteState*>(&state);
        if (remote != nullptr && remote->process.get() == &owner) return remote->handle;
        netcode::Bytes bytes;
        state.save(bytes);
        RemoteState& copy = visitor.emplace(owner);
        copy.load(bytes);
        return copy.handle;
    }

    void assign(const GameState& other) override {
        std::optional<RemoteState> visitor;
        const Handle theirs = handle_of(*process, other, visitor);
        begin(Operation::assign)(theirs);
    }
    [[nodiscard]] std::uint64_t hash() const override {
        return process->stepped_.first == handle ? process->stepped_.second
                                                 : take_raw<std::uint64_t>(ask(Operation::hash));
    }
    void save(netcode::Bytes& out) const override {
        netcode::Bytes bytes;
        std::vector<AssetRef> assets;
        process->assets_.take(ask(Operation::save)(bytes), assets);
        out.insert(out.end(), bytes.begin(), bytes.end());
    }
    void load(netcode::ByteView bytes) override {
        // Nobody here can tell which of them the bytes name.
        process->assets_.put(begin(Operation::load)(netcode::Bytes(bytes.begin(), bytes.end())),
                             Asset::all());
        process->await();
    }
    void list_assets(std::vector<AssetRef>& out) const override {
        process->assets_.take(ask(Operation::list_assets), out);
    }
    void diff(const GameState& theirs, std::size_t limit, std::vector<FieldDifference>& out) const override {
        std::optional<RemoteState> visitor;
        const Handle other = handle_of(*process, theirs, visitor);
        begin(Operation::diff)(other, std::uint64_t{limit - std::min(limit, out.size())});
        for (Reader& answer = process->await(); answer.remaining() > 0;) {
            FieldDifference& difference = out.emplace_back();
            answer(difference.name.object, difference.name.field);
            difference.ours = take_raw<FieldValue>(answer);
            difference.theirs = take_raw<FieldValue>(answer);
        }
    }
    [[nodiscard]] float distance_m(const GameState& other) const override {
        std::optional<RemoteState> visitor;
        const Handle theirs = handle_of(*process, other, visitor);
        begin(Operation::distance)(theirs);
        return take_raw<float>(process->await());
    }
    std::optional<FieldName> inject_desync() override {
        Reader& answer = ask(Operation::inject);
        if (answer.remaining() == 0) return std::nullopt;
        FieldName name;
        answer(name.object, name.field);
        return name;
    }
};

class StepProcess::RemoteGame final : public Game, public Object {
public:
    using Object::Object;

    [[nodiscard]] GameIdentity identity() const override { return process->identity_; }
    [[nodiscard]] std::unique_ptr<GameState> new_state() const override {
        return std::make_unique<RemoteState>(*process);
    }
    void step(GameState& state, const TickInputs& inputs, std::vector<Effect>& effects) override {
        const Handle stepped = static_cast<RemoteState&>(state).handle;
        put_inputs(begin(Operation::step)(stepped), inputs);
        Reader& answer = process->await();
        process->stepped_ = {stepped, take_raw<std::uint64_t>(answer)};
        answer(process->maths_function_);
        while (answer.remaining() > 0) effects.push_back(take_raw<Effect>(answer));
    }
};

class StepProcess::RemoteBot final : public Controller, public Object {
public:
    using Object::Object;

    Input next_input(const GameState& state, PlayerSlot self) override {
        std::optional<RemoteState> visitor;
        const Handle seen = RemoteState::handle_of(*process, state, visitor);
        begin(Operation::next_input)(seen, self);
        Reader& answer = process->await();
        const auto input = take_raw<Input>(answer);
        for (commands_.clear(); answer.remaining() > 0;) answer(commands_.emplace_back());
        return input;
    }
    void add_commands(const GameState& /*state*/, PlayerSlot /*self*/, std::vector<Payload>& out) override {
        out.insert(out.end(), commands_.begin(), commands_.end());
    }

private:
    std::vector<Payload> commands_;  ///< They came with the input.
};

StepProcess::StepProcess(std::uint64_t seed, const std::string& program)
    : child_(child_setup(seed, program)) {}

std::shared_ptr<StepProcess> StepProcess::start(const GameDefinition& game, std::uint64_t seed,
                                                const std::string& program) {
    std::shared_ptr<StepProcess> process;
    std::uint32_t version = 0;
    try {
        process = std::make_shared<StepProcess>(seed, program);
        process->begin(Operation::hello, 0);
        Reader& answer = process->await(kStartPatience);
        GameIdentity& its = process->identity_;
        answer(version);
        if (version == kStepProtocolVersion)
            answer(its.name, its.revision, its.held_bytes, its.seats, process->build_, process->executable_);
    } catch (const std::runtime_error& error) {
        if (program.empty()) throw;
        throw UsageError(
            fmt::format("{} does not answer as a build of {} does: {}", program, game.program, error.what()));
    }
    const GameIdentity ours = game.make_game({})->identity();
    if (process->identity_.name != ours.name || process->identity_.revision != ours.revision)
        throw UsageError(
            fmt::format("{} is not a build of {} at revision {}", program, ours.name, ours.revision));
    return process;
}

std::unique_ptr<Game> StepProcess::make_game(const GameOptions& options, bool other_maths) {
    auto game = std::make_unique<RemoteGame>(*this);
    game->begin(Operation::make_game)(options.threads, options.reuse_results, other_maths);
    return game;
}

std::unique_ptr<Controller> StepProcess::make_bot(std::uint64_t seed) {
    auto bot = std::make_unique<RemoteBot>(*this);
    bot->begin(Operation::make_bot)(seed);
    return bot;
}

std::unique_ptr<GameState> StepProcess::load_match(const MatchSetup& setup) {
    auto state = std::make_unique<RemoteState>(*this);
    state->begin(Operation::load_match)(setup.scene, setup.tick_rate, setup.seed);
    await();
    return state;
}

Writer& StepProcess::begin(Operation operation, Handle handle) {
    stepped_ = {};
    return writer_(static_cast<std::uint8_t>(operation), handle);
}

Reader& StepProcess::await(std::optional<Micros> patience) {
    if (ending_.empty() &&
        !(send_frame(child_.pipe(), request_) && receive_frame(child_.pipe(), answer_, patience))) {
        child_.kill();  // in case it only hangs
        ending_ = "a process that ran the game has died: " + child_.ending_text();
    }
    request_.clear();
    if (!ending_.empty()) throw std::runtime_error(ending_);
    Reader& answer = reader_.emplace(answer_);
    if (take_raw<bool>(answer)) return answer;
    std::string what;
    answer(what);
    throw DecodeError(what);
}

}  // namespace backstep::commands
