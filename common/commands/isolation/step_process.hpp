// A game's rules in a fresh process, as on a player's machine: it has never run `start`, has its own globals,
// and gets every state as a snapshot.
#pragma once

#include <backstep/program.hpp>

#include "commands/isolation/step_protocol.hpp"

namespace backstep::commands {

/// The child is this program again, with the same arguments; `commands_main` sends it to `serve_steps`. It
/// lives as long as anything that it has made. If it dies, every later call throws a std::runtime_error.
class StepProcess : public std::enable_shared_from_this<StepProcess> {
public:
    /// `seed` chooses its ForeignMachine. `program`, if not empty, is another build of this game's commands.
    static std::shared_ptr<StepProcess> start(const GameDefinition& game, std::uint64_t seed,
                                              const std::string& program = {});
    StepProcess(std::uint64_t seed, const std::string& program);
    StepProcess(const StepProcess&) = delete;
    StepProcess& operator=(const StepProcess&) = delete;

    /// Its states take any state of the game in `assign` and `diff`; no other state takes them. With
    /// `other_maths` its steps get another last bit from the C library's sin, exp and the like.
    std::unique_ptr<Game> make_game(const GameOptions& options = {}, bool other_maths = false);
    std::unique_ptr<Controller> make_bot(std::uint64_t seed);
    std::unique_ptr<GameState> load_match(const MatchSetup& setup);

    [[nodiscard]] const std::string& build() const { return build_; }
    [[nodiscard]] std::uint64_t executable() const { return executable_; }
    /// The latest such function that a step with `other_maths` called; or empty.
    [[nodiscard]] const std::string& maths_function() const { return maths_function_; }

private:
    class Object;
    class RemoteState;
    class RemoteGame;
    class RemoteBot;

    /// Queues an operation. Its arguments go to the result.
    Writer& begin(Operation operation, Handle handle);
    /// Sends what is queued. The answer is valid until the next call. Throws what the child's operation
    /// threw, as a DecodeError.
    Reader& await(std::optional<Micros> patience = {});

    runtime::ChildProcess child_;
    std::string ending_;  ///< Why it has gone.

    SharedAssets assets_;
    netcode::Bytes request_;
    Writer writer_{request_};
    netcode::Bytes answer_;
    std::optional<Reader> reader_;
    Handle last_handle_ = 0;
    /// The state that the very last operation stepped, and its hash.
    std::pair<Handle, std::uint64_t> stepped_{};

    GameIdentity identity_;
    std::string build_;
    std::uint64_t executable_ = 0;
    std::string maths_function_;
};

/// The child's `main`, if this process is one; or else nothing.
std::optional<int> serve_steps(const GameDefinition& game);

}  // namespace backstep::commands
