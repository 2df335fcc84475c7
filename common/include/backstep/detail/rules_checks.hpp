// Which optional functions a game's Rules have, and compile errors for those that would be silently ignored.
#pragma once

#include <backstep/detail/parts.hpp>
#include <backstep/scene_view.hpp>

namespace backstep {
struct Step;
}

namespace backstep::detail {

template <class Rules>
concept HasBot = requires(Rules rules, const typename Rules::State& state, Random& random) {
    { rules.bot(state, PlayerSlot{}, random) } -> std::convertible_to<Input>;
};
template <class Rules>
concept HasBotCommands = requires(Rules rules, const typename Rules::State& state, Random& random,
                                  std::vector<Payload>& out) {
    rules.bot_commands(state, PlayerSlot{}, random, out);
};
template <class Rules>
concept HasView = requires(const typename Rules::State& state, SceneView& view) {
    Rules::view(state, view);
};
template <class Rules>
concept HasPredictedRegions = requires(const typename Rules::State& state, std::vector<Region>& out) {
    Rules::predicted_regions(state, PlayerSlot{}, out);
};
template <class Rules>
concept NamesBodies = requires(const typename Rules::State& state) {
    { Rules::body_name(state, std::uint32_t{}) } -> std::convertible_to<std::string>;
};
template <class Rules>
concept NamesObjects = requires(const typename Rules::State& state) {
    { Rules::object_name(state, std::string_view{}, std::size_t{}) } -> std::convertible_to<std::string>;
};

template <class Rules>
Namer<typename Rules::State> namer_of() {
    using State = typename Rules::State;
    Namer<State> namer;
    if constexpr (NamesBodies<Rules>)
        namer.body_name = [](const State& state, std::uint32_t id) -> std::string {
            return Rules::body_name(state, id);
        };
    if constexpr (NamesObjects<Rules>) {
        namer.object_name = [](const State& state, std::string_view list, std::size_t index) -> std::string {
            return Rules::object_name(state, list, index);
        };
    }
    return namer;
}

/// In a class that derives from both, a name of these is ambiguous exactly if T has it too, even privately.
struct OptionalNames {
    int bot;
    int bot_commands;
    int predicted_regions;
    int valid;
    int distance_m;
};
struct Nothing {};
template <class T>
struct WithOptionalNames : std::conditional_t<std::is_final_v<T>, Nothing, T>, OptionalNames {};

template <class State>
struct Uncopyable : State {
    Uncopyable(const Uncopyable&) = delete;
};

template <class Rules>
constexpr bool step_takes_a_reference() {
    using State = typename Rules::State;
    if constexpr (requires { &Rules::step; }) {
        return !requires(Rules rules, State state, const Step& step) {
            rules.step(std::move(state), step);
        };
    } else if constexpr (!std::is_final_v<State>) {
        return requires(Rules rules, Uncopyable<State> & state, const Step& step) {
            rules.step(state, step);
        };
    } else {
        return true;
    }
}

template <class Rules>
constexpr bool check_rules() {
    using State = typename Rules::State;
    static_assert(
        requires(Rules rules, State & state, const Step& step) { rules.step(state, step); },
        "Rules needs a public `static void step(State& state, const Step& step)`");
    static_assert(step_takes_a_reference<Rules>(),
                  "Rules::step would change a copy of the state. Write `step(State& state, const Step& "
                  "step)`, with the &");
    static_assert(
        HasBot<Rules> || requires { &WithOptionalNames<Rules>::bot; },
        "Rules::bot cannot be called. Make it a public "
        "`static Input bot(const State& state, PlayerSlot self, Random& random)`");
    static_assert(
        HasBotCommands<Rules> || requires { &WithOptionalNames<Rules>::bot_commands; },
        "Rules::bot_commands cannot be called. Make it a public `static void bot_commands(const State& "
        "state, "
        "PlayerSlot self, Random& random, std::vector<Payload>& out)`");
    static_assert(
        HasPredictedRegions<Rules> || requires { &WithOptionalNames<Rules>::predicted_regions; },
        "Rules::predicted_regions cannot be called. Make it a public "
        "`static void predicted_regions(const State& state, PlayerSlot self, std::vector<Region>& out)`");
    static_assert(
        HasView<Rules> ||
            !requires(Rules rules, State & state, SceneView & view) { rules.view(state, view); },
        "Write `static void view(const State& state, SceneView& view)`, with the static and the const");
    static_assert(
        !requires(const State& state) { (&Rules::view)(state, SceneView{}); },
        "Rules::view would change a copy of the view. Write `SceneView& view`, with the &");
    static_assert(
        requires(const State& state) { state.valid(); } || requires { &WithOptionalNames<State>::valid; } ||
            requires { requires std::is_member_object_pointer_v<decltype(&State::valid)>; },
        "State::valid cannot be called. Make it a public `bool valid() const`");
    static_assert(
        requires(const State& state) { state.distance_m(state); } ||
            requires { &WithOptionalNames<State>::distance_m; } ||
            requires { requires std::is_member_object_pointer_v<decltype(&State::distance_m)>; },
        "State::distance_m cannot be called. Make it a public `float distance_m(const State& other) const`");
    return true;
}

}  // namespace backstep::detail
