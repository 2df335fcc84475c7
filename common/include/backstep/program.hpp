// A game in one value, and the programs that Backstep makes of it. Each `main` below has `--help`, ends
// cleanly on SIGINT, SIGTERM and SIGHUP, and turns an exception into one line and a status: 2 for a
// UsageError, else 1.
#pragma once

#include <backstep/body_tools.hpp>
#include <backstep/match.hpp>

#include <functional>
#include <map>

#if defined(__clang__)
#define BACKSTEP_DETAIL_COMPILER "clang " __clang_version__
#else
#define BACKSTEP_DETAIL_COMPILER "gcc " __VERSION__
#endif
#if defined(__FAST_MATH__)
#define BACKSTEP_DETAIL_FAST_MATH ", fast-math on"
#else
#define BACKSTEP_DETAIL_FAST_MATH ""
#endif
#if defined(__FMA__)
#define BACKSTEP_DETAIL_FMA ", FMA on"
#else
#define BACKSTEP_DETAIL_FMA ""
#endif
#if defined(__OPTIMIZE__)
#define BACKSTEP_DETAIL_OPTIMIZED ", optimized"
#else
#define BACKSTEP_DETAIL_OPTIMIZED ", not optimized"
#endif
/// The compiler of the file that this stands in, and what it says of its arithmetic.
#define BACKSTEP_THIS_BUILD \
    BACKSTEP_DETAIL_COMPILER BACKSTEP_DETAIL_OPTIMIZED BACKSTEP_DETAIL_FAST_MATH BACKSTEP_DETAIL_FMA

namespace backstep {

/// What the host chose.
struct MatchSetup {
    std::string scene{};  ///< One of GameDefinition::scenes, or else the path of a file.
    int tick_rate = 60;
    std::uint64_t seed = 1;
    /// May be empty. Tells the host of a flaw in the scene that does not stop the match.
    std::function<void(const std::string&)> warn{};
    std::map<std::string, std::string> settings{};  ///< From `--set KEY=VALUE`.
    /// The names of those that the server plays in turn, if there are several.
    std::vector<std::string> scenes{};
};

/// None of these may change a result.
struct GameOptions {
    int threads = 1;
    bool reuse_results = true;  ///< False asks that each step be worked out in full, for checking.
};

struct GameDefinition {
    /// The command's name in help and messages. The other two are PROGRAM-server and PROGRAM-client.
    std::string program{};
    /// Called from several threads, since each Game belongs to one.
    std::function<std::unique_ptr<Game>(const GameOptions&)> make_game{};
    /// State 0. Only a server calls it, so a client needs no files; for a later match, on another thread than
    /// the step's. Throw UsageError for a bad scene or setting.
    std::function<std::unique_ptr<GameState>(const MatchSetup&)> load_match{};
    /// A player for `--bots`, `bot`, `synctest` and `soak`. One seed must give one way to play.
    std::function<std::unique_ptr<Controller>(std::uint64_t seed)> make_bot{};

    // The rest is optional.

    std::string version{};  ///< For `--version`. Empty: Backstep's.
    /// The built-in ones, the default first. Without any, no program asks for a scene.
    std::vector<std::string> scenes{};
    /// Where a player is, for the server's summary.
    std::function<std::optional<std::array<float, 3>>(const GameState&, PlayerSlot)> locate{};
    /// For the standard client, traces, and the pose track of recordings. Called from several threads.
    std::function<std::unique_ptr<SceneViewer>()> make_viewer{};
    /// The state's tick. With it, the lab can plant faults in a step, and the scene can show a rollback's
    /// work.
    std::function<Tick(const GameState&)> tick_of{};
    BodyTools body_tools{};
    /// More keys for the JSON that `run` prints, each with its value as JSON.
    std::function<std::vector<std::pair<std::string, std::string>>(const GameState&)> summarize{};

    /// The folder for keys, tokens and desync reports, under the user's state folder.
    std::string state_folder = "backstep";
    std::uint16_t default_port = 27850;
    std::string password_variable = "BACKSTEP_PASSWORD";
    /// How the game's own code was compiled, for desync reports: BACKSTEP_THIS_BUILD, and whatever you add.
    std::string build{};
    /// The server asks this about each player and spectator that it has room for, on its simulation thread.
    /// Return the reason to reject it, or an empty text to let it in. It must not change what the step
    /// computes.
    std::function<std::string(const Visitor&)> admit{};
    ServerRules server{};
    std::vector<JoinChoice> choices{};
    /// The keys that `--set` takes. Any other is an error.
    std::vector<std::string> settings{};
    /// A command's or a player's data in words, for reports and recordings, as `describe_fields<Build, Sell>`
    /// gives it. Where it gives nothing, they show the type and the bytes.
    std::function<std::string(const Payload&)> describe{};
};

/// The dedicated server, with all the options of backstep-server: bots, a config file, recordings, metrics.
int server_main(const GameDefinition& game, int argc, char** argv);

/// A command of the game's own.
struct Command {
    std::string name{};
    std::string job{};  ///< One line, for the help.
    /// `arguments[0]` is the command's name. It returns the exit status.
    std::function<int(std::span<char*> arguments)> run{};
};

/// The commands `admin`, `bench`, `bot`, `check`, `discover`, `explain`, `replay`, `run`, `soak`,
/// `synctest` and `ticket`, and `more`, which may replace any.
int commands_main(const GameDefinition& game, int argc, char** argv, std::vector<Command> more = {});

}  // namespace backstep
