// The GameState behind rules.hpp. Nothing in namespace `detail` is promised to stay.
#pragma once

#include <backstep/detail/parts.hpp>
#include <backstep/program.hpp>

#include <utility>

namespace backstep::detail {

template <class State>
class ListedState final : public GameState {
    static_assert(std::is_aggregate_v<State>, "A State must be a struct without constructors");
    static_assert(lists_every_member<State>(),
                  "The State has a member that fields() does not list, or a C array");

public:
    explicit ListedState(Namer<State> names = {}) : namer(names) {}
    /// In place, since a State may be larger than a stack.
    ListedState(Namer<State> names, State (*start)(const MatchSetup&), const MatchSetup& setup)
        : value(start(setup)), tick_rate(setup.tick_rate), namer(names) {
        for_each_world(value, [&](auto& world) { give_tick_rate(world, tick_rate); });
    }

    /// Throws for what the compiler cannot see in the list. Gives the revision of the game with its physics.
    [[nodiscard]] std::uint32_t check_list(std::uint32_t own_revision) const {
        if (const char* name = listed_twice(value))
            throw std::logic_error(std::string("the State's fields() lists one member twice, at ") + name);
        std::uint32_t revision = own_revision;
        for_each_world(value,
                       [&]<class World>(const World&) { revision = 1000 * own_revision + World::kRevision; });
        return revision;
    }

    void assign(const GameState& other) override { *this = of(other); }

    [[nodiscard]] std::uint64_t hash() const override {
        auto chain = hash_chain(static_cast<std::uint64_t>(tick), static_cast<std::uint64_t>(tick_rate));
        const auto add = [&]<class Part>(const char* /*name*/, const Part& part) {
            if constexpr (TablePart<Part>) {
                chain = hash_chain(chain, part.hash(tick));
            } else if constexpr (WorldPart<Part>) {
                chain = hash_chain(chain, part.hash());
            } else {
                chain = hash_part(part, chain);
            }
        };
        State::fields(add, value);
        return chain;
    }

    void save(std::vector<std::byte>& out) const override {
        Writer writer(out);
        writer(tick, tick_rate);
        const auto write = [&]<class Part>(const char* /*name*/, const Part& part) {
            if constexpr (TablePart<Part>) {
                writer(part);
            } else if constexpr (WorldPart<Part>) {
                part.save(writer);
            } else {
                for_each_run(part, [&](const void* data, std::size_t size) { writer.write(data, size); });
            }
        };
        State::fields(write, value);
    }

    void list_assets(std::vector<std::shared_ptr<const Asset>>& out) const override {
        for_each_world(value, [&](const auto& world) { world.list_assets(out); });
    }

    [[nodiscard]] bool saves_on_any_thread() const override { return true; }

    void load(std::span<const std::byte> bytes) override {
        const auto loaded = std::make_unique<ListedState>(namer);
        Reader reader(bytes);
        reader(loaded->tick, loaded->tick_rate);
        const auto read = [&]<class Part>([[maybe_unused]] const char* name, Part& part) {
            if constexpr (TablePart<Part>) {
                reader(part);
            } else if constexpr (WorldPart<Part>) {
                part.load(reader);
            } else {
                for_each_run(part, [&](void* data, std::size_t size) { reader.read(data, size); });
                const FieldPath root;
                check_scalars(part, {&root, name});
            }
        };
        State::fields(read, loaded->value);
        reader.expect_end();
        Reader::require(loaded->tick >= 0 && loaded->tick < Tick{1} << 62 &&
                            loaded->tick_rate >= kMinTickRate && loaded->tick_rate <= kMaxTickRate,
                        "the tick or the tick rate is out of range");
        Reader::require(loaded->valid(), "the state's valid() is false");
        *this = std::move(*loaded);
    }

    void diff(const GameState& theirs, std::size_t limit, std::vector<FieldDifference>& out) const override {
        Differ differ(limit, out);
        if (tick != of(theirs).tick)
            differ.add({{"match", "tick"}, field_value(tick), field_value(of(theirs).tick)});
        if (tick_rate != of(theirs).tick_rate)
            differ.add({{"match", "tick_rate"}, field_value(tick_rate), field_value(of(theirs).tick_rate)});
        const auto compare = [&]<class Part>(const char* name, const Part& ours, const Part& other) {
            if constexpr (TablePart<Part>) {
                differ.tables(ours, other, [&](const auto& entry) {
                    return namer.entry(ours.find(entry.key()) ? value : of(theirs).value, name, entry.key());
                });
            } else if constexpr (WorldPart<Part>) {
                ours.diff(other, differ, [&](std::uint32_t id) {
                    return namer.body(ours.has_body(id) ? value : of(theirs).value, id);
                });
            } else {
                const auto compare_scalars = [&](const FieldPath& path, const auto& a, const auto& b) {
                    if (field_value(a).bits != field_value(b).bits)
                        differ.add(
                            {namer.template scalar<Part>(value, path), field_value(a), field_value(b)});
                };
                walk_part(name, compare_scalars, ours, other);
            }
        };
        State::fields(compare, value, of(theirs).value);
    }

    [[nodiscard]] float distance_m(const GameState& other) const override {
        return distance_within_m(other, {});
    }

    [[nodiscard]] float distance_within_m(const GameState& other,
                                          [[maybe_unused]] std::span<const Region> regions) const override {
        if constexpr (requires { value.distance_m(value); }) {
            return value.distance_m(of(other).value);
        } else {
            float farthest_m = 0;
            const auto measure = [&]<class Part>(const char*, const Part& ours,
                                                 [[maybe_unused]] const Part& theirs) {
                if constexpr (WorldPart<Part>)
                    farthest_m = std::max(farthest_m, ours.distance_m(theirs, regions));
            };
            State::fields(measure, value, of(other).value);
            return farthest_m;
        }
    }

    /// Prefers the number that does least harm: a body's velocity, then a float, then an integer.
    std::optional<FieldName> inject_desync() override {
        std::optional<FieldName> flipped;
        for_each_world(value, [&](auto& world) {
            if (!flipped)
                flipped = world.inject_desync([&](std::uint32_t id) { return namer.body(value, id); });
        });
        for (const Victim victim : {Victim::float_in_use, Victim::any_float, Victim::integer}) {
            const auto flip_field = [&](const char* name, auto& part) {
                if (!flipped) flipped = flip_in(name, part, victim);
            };
            State::fields(flip_field, value);
        }
        return flipped;
    }

    /// A World needs no look, since it lets nothing in that it would not load.
    [[nodiscard]] std::string find_invalid(const GameState* before) const override {
        std::string found;
        const auto note = [&](const auto& scalar, const auto& name) {
            const char* problem = problem_of(scalar);
            if (problem != nullptr && found.empty())
                found = name().object + ' ' + name().field + " is " + problem;
        };
        const auto look = [&]<class Part>([[maybe_unused]] const char* name,
                                          [[maybe_unused]] const Part& part,
                                          [[maybe_unused]] const Part& earlier) {
            if constexpr (TablePart<Part>) {
                const auto check = [&](const auto& entry) {
                    const auto each = [&](const FieldPath& path, const auto& scalar) {
                        note(scalar, [&] {
                            return FieldName{namer.entry(value, name, entry.key()), path.str()};
                        });
                    };
                    for_each_scalar(each, {}, entry);
                };
                if (before == nullptr) return part.for_each(check);
                part.for_each_difference(earlier, [&](const auto* now, const auto* /*then*/) {
                    if (now != nullptr) check(*now);
                });
            } else if constexpr (!WorldPart<Part>) {
                if (before != nullptr && same_bytes(std::span(&part, 1), std::span(&earlier, 1))) return;
                const auto each = [&](const FieldPath& path, const auto& scalar) {
                    note(scalar, [&] { return namer.template scalar<Part>(value, path); });
                };
                walk_part(name, each, part);
            }
        };
        State::fields(look, value, before != nullptr ? of(*before).value : value);
        return found.empty() && !valid() ? "the state's valid() is false" : found;
    }

    /// The first plain float that is not zero, and whose new value leaves the state valid.
    bool scale_a_float(float factor) {
        bool scaled = false;
        const auto try_scalar = [&]<class Number>(const FieldPath& /*path*/,
                                                  [[maybe_unused]] Number& number) {
            if constexpr (std::is_floating_point_v<Number>) {
                if (scaled) return;
                const Number before = std::exchange(number, number * static_cast<Number>(factor));
                scaled = number != before && std::isfinite(number) && valid();
                if (!scaled) number = before;
            }
        };
        const auto try_part = [&]<class Part>([[maybe_unused]] const char* name,
                                              [[maybe_unused]] Part& part) {
            if constexpr (!TablePart<Part> && !WorldPart<Part>) walk_part(name, try_scalar, part);
        };
        State::fields(try_part, value);
        return scaled;
    }

    State value{};
    Tick tick = 0;
    std::int32_t tick_rate = 60;
    Namer<State> namer;

private:
    enum class Victim : std::uint8_t { float_in_use, any_float, integer };

    static const ListedState& of(const GameState& state) { return static_cast<const ListedState&>(state); }

    [[nodiscard]] bool valid() const {
        if constexpr (requires { value.valid(); }) {
            return value.valid();
        } else {
            return true;
        }
    }

    /// Flips the lowest bit if the scalar is such a victim, and the result is `acceptable`.
    template <class Number, class Check>
    static bool flip(Number& number, Victim victim, const Check& acceptable) {
        bool suits = victim == Victim::integer && std::is_integral_v<Number> && !std::is_same_v<Number, bool>;
        if constexpr (std::is_floating_point_v<Number>)
            suits = victim == Victim::any_float || (victim == Victim::float_in_use && number != 0);
        if (!suits) return false;
        std::byte& lowest = std::as_writable_bytes(std::span(&number, 1))[0];
        lowest ^= std::byte{1};
        if (acceptable()) return true;
        lowest ^= std::byte{1};
        return false;
    }

    template <class Part>
    std::optional<FieldName> flip_in([[maybe_unused]] const char* name, [[maybe_unused]] Part& part,
                                     [[maybe_unused]] Victim victim) {
        std::optional<FieldName> flipped;
        if constexpr (TablePart<Part>) {
            const Part before = part;
            before.for_each([&](auto entry) {
                const auto key = entry.key();
                const auto store_if_valid = [&] {
                    if (entry.key() != key) return false;
                    part.put(entry);
                    if (valid()) return true;
                    part = before;
                    return false;
                };
                const auto try_scalar = [&](const FieldPath& path, auto& scalar) {
                    if (!flipped && flip(scalar, victim, store_if_valid))
                        flipped = FieldName{namer.entry(value, name, key), path.str()};
                };
                for_each_scalar(try_scalar, {}, entry);
            });
        } else if constexpr (!WorldPart<Part>) {
            const auto try_scalar = [&](const FieldPath& path, auto& scalar) {
                if (!flipped && flip(scalar, victim, [&] { return valid(); }))
                    flipped = namer.template scalar<Part>(value, path);
            };
            walk_part(name, try_scalar, part);
        }
        return flipped;
    }
};

}  // namespace backstep::detail
