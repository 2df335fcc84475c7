// Every bit of every field of every kind of record in Arena's state.
#include <gmock/gmock.h>

#include "physics/world/internals.hpp"
#include "recorded_match.hpp"

namespace backstep::inspect {
namespace {

using arena::ArenaState;
using physics::Tables;

Tables& tables_of(ArenaState& state) {
    return const_cast<Tables&>(physics::Internals::tables(state.world));
}

/// `record_in(state)` gives the record to damage. A flip in one of `keys` moves the record, so the difference
/// is in what exists.
template <class Find>
void expect_each_flip_is_named(const ArenaState& original, const std::string& object, const Find& record_in,
                               const std::vector<std::string>& keys = {}) {
    ArenaState probe = original;
    auto& sample = record_in(probe);
    std::size_t bits = 0;
    const auto try_scalar = [&](const FieldPath& path, const auto& scalar) {
        const std::string field = path.str();
        const auto offset =
            reinterpret_cast<const std::byte*>(&scalar) - reinterpret_cast<const std::byte*>(&sample);
        for (std::size_t bit = 0; bit < 8 * sizeof scalar; ++bit, ++bits) {
            ArenaState state = original;
            (reinterpret_cast<std::byte*>(&record_in(state)) + offset)[bit / 8] ^= std::byte{1} << bit % 8;
            std::vector<FieldDifference> found;
            state.diff(original, 100, found);
            ASSERT_NE(state.hash(), original.hash()) << object << ' ' << field << ", bit " << bit;
            ASSERT_FALSE(found.empty()) << object << ' ' << field << ", bit " << bit;
            if (std::ranges::count(keys, field) > 0) {
                const auto names_it = [&](const FieldDifference& one) {
                    return one.name.object.ends_with(object);
                };
                ASSERT_TRUE(std::ranges::any_of(found, names_it))
                    << object << ' ' << field << ", bit " << bit;
                continue;
            }
            ASSERT_EQ(found.size(), 1U) << object << ' ' << field;
            ASSERT_EQ(std::tie(found[0].name.object, found[0].name.field), std::tie(object, field));
            ASSERT_EQ(found[0].ours.bits ^ found[0].theirs.bits, std::uint64_t{1} << bit);
        }
    };
    for_each_scalar(try_scalar, {}, sample);
    EXPECT_EQ(bits, 8 * sizeof sample) << object;
}

template <class R>
R& first_record(Table<R>& table) {
    for (std::uint32_t page = 0; page < table.page_limit(); ++page) {
        if (!table.page(page).empty()) return *table.edit(table.page(page)[0].key());
    }
    throw std::runtime_error("the scene has no record of this kind");
}

TEST(Fields, AFlippedBitInAnyOfThemChangesTheHashAndIsNamed) {
    ArenaState state = RecordedMatch({.setup = {FILES_DIR "/yard.toml"}, .bots = 1, .ticks = 2}).at(2);
    tables_of(state).vacancies.put({.id = 3});
    state.world.add_character(900, {});
    state.world.add_vehicle(901, {.position_m = {9, 0, 0}});
    state.world.add_body(902, {.type = physics::BodyType::kinematic, .user = 5});
    state.world.apply_force(901, {1, 2, 3});
    state.world.move_to(902, {});
    const std::string hull = "hull " + std::to_string(first_record(tables_of(state).hull_points).id);
    const auto check_table = [&](auto Tables::*table, const std::string& object,
                                 const std::vector<std::string>& keys) {
        expect_each_flip_is_named(
            state, object, [&](ArenaState & copy) -> auto& { return first_record(tables_of(copy).*table); },
            keys);
    };
    check_table(&Tables::motions, "ground", {"id"});
    check_table(&Tables::properties, "ground", {"id"});
    check_table(&Tables::hull_points, hull, {"id"});
    check_table(&Tables::contacts, "contact of ball and ground", {"owner", "other", "number"});
    check_table(&Tables::joints, "joint 0", {"id"});
    check_table(&Tables::vacancies, "space left by body 3", {"id"});
    check_table(&Tables::characters, state.scene().name_of(900), {"id"});
    check_table(&Tables::vehicles, state.scene().name_of(901), {"id"});
    check_table(&Tables::wheels, "wheel 0 of " + state.scene().name_of(901), {"vehicle", "index"});
    check_table(&Tables::loads, state.scene().name_of(901), {"id"});
    check_table(&Tables::destinations, state.scene().name_of(902), {"id"});
    check_table(&Tables::user_values, state.scene().name_of(902), {"id"});
    expect_each_flip_is_named(
        state, "physics", [](ArenaState & copy) -> auto& { return tables_of(copy).settings; });
    expect_each_flip_is_named(
        state, "match", [](ArenaState & copy) -> auto& { return copy.match; });
    expect_each_flip_is_named(
        state, "player 0", [](ArenaState & copy) -> auto& { return first_record(copy.players); }, {"slot"});
}

}  // namespace
}  // namespace backstep::inspect
