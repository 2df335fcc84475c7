#include <cfenv>
#include <regex>
#include <set>

#include "capi/handles.hpp"
#include "support/process.hpp"

namespace backstep::testing {
namespace {

std::set<std::string> matches_in(const std::string& text, const char* pattern) {
    const std::regex wanted(pattern);
    return {std::sregex_token_iterator(text.begin(), text.end(), wanted, 1), std::sregex_token_iterator()};
}

TEST(Library, ExportsWhatItsHeaderDeclaresAndNothingElse) {
    const std::set<std::string> declared =
        matches_in(read_file(HEADER), R"(\nBACKSTEP_API [^(]*\b(backstep_\w+)\()");
    EXPECT_GT(declared.size(), 80U);
    EXPECT_EQ(matches_in(run_to_end({"nm", "--dynamic", "--defined-only", LIBRARY}).out, R"((\S+)\n)"),
              declared);
}

TEST(Library, HasAHeaderInStrictC99) {
    const Outcome compiled = run_to_end(
        {"cc", "-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror", "-fsyntax-only", "-xc", HEADER});
    EXPECT_EQ(compiled.status, 0) << compiled.err;
}

TEST(Boundary, AMistakeIsAStatusWithAMessageAndChangesNothing) {
    const auto world = new_world();
    const std::uint64_t before = hash_of(world.get());
    auto def = defaults(backstep_default_body_def);
    backstep_shape* shape = nullptr;

    EXPECT_THAT(backstep_world_step(nullptr), FailsWith(BACKSTEP_INVALID_ARGUMENT, "world is null"));
    EXPECT_THAT(backstep_body_add(world.get(), nullptr, nullptr),
                FailsWith(BACKSTEP_INVALID_ARGUMENT, "def is null"));
    EXPECT_THAT(backstep_body_wake(world.get(), 7), FailsWith(BACKSTEP_INVALID_ARGUMENT, "7"));
    EXPECT_THAT(backstep_body_remove(world.get(), 8), FailsWith(BACKSTEP_INVALID_ARGUMENT, "no body 8"));
    EXPECT_THAT(backstep_shape_create_sphere(-1, &shape), FailsWith(BACKSTEP_INVALID_ARGUMENT, "radius"));
    EXPECT_THAT(backstep_shape_create_hull(nullptr, 4, &shape),
                FailsWith(BACKSTEP_INVALID_ARGUMENT, "points is null"));
    EXPECT_THAT(backstep_world_load(world.get(), "not a world", 11),
                FailsWith(BACKSTEP_BAD_DATA, "no saved world"));
    def.type = 256;
    EXPECT_THAT(backstep_body_add(world.get(), &def, nullptr),
                FailsWith(BACKSTEP_INVALID_ARGUMENT, "no type 256"));
    def.type = 0;
    def.friction = -1;
    EXPECT_THAT(backstep_body_add(world.get(), &def, nullptr),
                FailsWith(BACKSTEP_INVALID_ARGUMENT, "friction"));
    def = {};
    EXPECT_THAT(backstep_default_body_def(&def), FailsWith(BACKSTEP_INVALID_ARGUMENT, "struct_size"));

    EXPECT_EQ(shape, nullptr);
    EXPECT_EQ(hash_of(world.get()), before);
}

TEST(Boundary, AnOlderStructGetsDefaultsAndNothingIsWrittenPastIt) {
    const auto world = new_world();
    backstep_body_def def{.struct_size = offsetof(backstep_body_def, density), .density = -5};
    ok(backstep_default_body_def(&def));
    EXPECT_EQ(def.density, -5);
    ok(backstep_body_add(world.get(), &def, nullptr));
    ok(backstep_body_add(world.get(), &def, nullptr));

    std::array<std::uint32_t, 5> only_ids{8, 9, 9, 9, 9};
    std::size_t count = 0;
    ok(backstep_world_get_bodies(world.get(), reinterpret_cast<backstep_body*>(only_ids.data()), 2, &count));
    EXPECT_THAT(only_ids, ::testing::ElementsAre(8, 0, 8, 1, 9));
}

TEST(Boundary, ANewerStructIsRefusedOnlyIfItUsesWhatIsNew) {
    const auto world = new_world();
    struct {
        backstep_body_def def;
        std::uint64_t later;
    } newer{{sizeof newer}, 5};
    ok(backstep_default_body_def(&newer.def));
    EXPECT_EQ(newer.later, 0U);
    ok(backstep_body_add(world.get(), &newer.def, nullptr));
    newer.later = 1;
    EXPECT_THAT(backstep_body_add(world.get(), &newer.def, nullptr),
                FailsWith(BACKSTEP_INVALID_ARGUMENT, "later release"));
}

TEST(Boundary, TheHostsRoundingChangesNoResult) {
    const auto play = [](int rounding) {
        const auto world = new_world();
        auto def = defaults(backstep_default_body_def);
        def.density = 123.456F;
        std::fesetround(rounding);
        ok(backstep_body_add(world.get(), &def, nullptr));
        ok(backstep_body_apply_impulse(world.get(), 0, {0.1F, 0.2F, 0.3F}));
        ok(backstep_world_step(world.get()));
        EXPECT_EQ(std::fegetround(), rounding);
        std::fesetround(FE_TONEAREST);
        return hash_of(world.get());
    };
    EXPECT_EQ(play(FE_UPWARD), play(FE_TONEAREST));
}

}  // namespace
}  // namespace backstep::testing
