#include <backstep/math.hpp>

#include <gtest/gtest.h>

#include <cfenv>
#include <cmath>

namespace backstep {
namespace {

TEST(Trig, AgreesWithTheDoublePrecisionLibrary) {
    Random random(1);
    for (int i = 0; i < 100'000; ++i) {
        const float range = i % 2 == 0 ? 7 : 1e6F;
        const float angle = random.between(-range, range);
        ASSERT_NEAR(sin_cos(angle).sin, std::sin(double{angle}), 1e-7) << angle;
        ASSERT_NEAR(sin_cos(angle).cos, std::cos(double{angle}), 1e-7) << angle;
        const float x = random.between(-3, 3);
        const float y = random.between(-3, 3);
        ASSERT_NEAR(arc_tangent(y, x), std::atan2(double{y}, double{x}), 3e-7) << x << ' ' << y;
    }
}

TEST(Trig, DegreesTurnAboutTheWorldsXThenYThenZ) {
    EXPECT_LT(glm::distance(rotation_from_degrees({90, 90, 0}) * Vec3(0, 1, 0), Vec3(1, 0, 0)), 1e-6F);
    EXPECT_LT(glm::distance(rotation_from_degrees({90, 90, 90}) * Vec3(0, 1, 0), Vec3(0, 1, 0)), 1e-6F);
}

[[gnu::noinline]] float third_of(float value) {
    const volatile float input = value;
    const volatile float result = input / 3;
    return result;
}

TEST(FloatMode, OverridesAndRestoresTheCallersRounding) {
    const float nearest = third_of(1);
    std::fesetround(FE_DOWNWARD);
    const float downward = third_of(1);
    float guarded = 0;
    {
        const StandardFloatMode mode;
        guarded = third_of(1);
    }
    const float afterwards = third_of(1);
    std::fesetround(FE_TONEAREST);

    EXPECT_NE(downward, nearest);
    EXPECT_EQ(guarded, nearest);
    EXPECT_EQ(afterwards, downward);
}

}  // namespace
}  // namespace backstep
