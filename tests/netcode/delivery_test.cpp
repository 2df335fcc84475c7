// What a client knows of its connection.
#include <gtest/gtest.h>

#include "netcode/protocol/delivery_meter.hpp"
#include "runtime/session/health_watch.hpp"
#include "test_match.hpp"

namespace backstep::netcode {
namespace {

TEST(DeliveryMeter, CountsALatePacketAsReorderedAndAMissingOneAsLost) {
    DeliveryMeter meter(60);
    for (int block = 0; block < 200; ++block) {
        for (const int number : {0, 1, 3, 2, 2, 5, 4, 6, 7, 9}) meter.note(10 * block + number);
    }
    EXPECT_NEAR(meter.recent().lost, 0.1F, 0.005F);
    EXPECT_NEAR(meter.recent().reordered, 0.2F, 0.005F);
    meter.note(std::int64_t{1} << 60);
    EXPECT_GT(meter.recent().lost, 0.99F);
}

TEST(Delivery, JitterIsNotLossInEitherDirection) {
    TestMatch match;
    const Seat& clean = match.join({.link = kLan});
    const Seat& jittery = match.join({.link = {100 * kMillisecond, 35 * kMillisecond, 0}});
    const Seat& lossy = match.join({.link = {100 * kMillisecond, 0, 0.1F}});
    match.run_for(20 * kSecond);

    for (const auto way : {&TickSample::up, &TickSample::down}) {
        for (const TickSample& sample : jittery.samples) ASSERT_EQ((sample.*way).lost, 0);
        EXPECT_GT((jittery.samples.back().*way).reordered, 0.05F);
        EXPECT_NEAR((lossy.samples.back().*way).lost, 0.1F, 0.04F);
        EXPECT_EQ((lossy.samples.back().*way).reordered, 0);
        EXPECT_EQ((clean.samples.back().*way).lost, 0);
    }
}

TEST(HealthWatch, TellsOfSilenceAtOnceAndOfAnOverloadThatLasts) {
    runtime::HealthWatch watch;
    watch.heard(kSecond);
    watch.check(kSecond + 4 * kSecond / kMinTickRate);
    EXPECT_FALSE(watch.health().silent);
    watch.check(kSecond + 400 * kMillisecond);
    EXPECT_TRUE(watch.health().silent);

    Micros now = kSecond;
    const auto overloaded_after = [&](int tenths, int overload_ticks) {
        for (int tenth = 0; tenth < tenths; ++tenth)
            watch.note(now += kSecond / 10, {.overload_ticks = overload_ticks});
        return watch.health().overloaded;
    };
    EXPECT_FALSE(overloaded_after(8, 3));
    EXPECT_FALSE(overloaded_after(1, 0));
    EXPECT_FALSE(overloaded_after(8, 3));
    EXPECT_TRUE(overloaded_after(4, 3));
    EXPECT_TRUE(overloaded_after(10, 0));
    EXPECT_FALSE(overloaded_after(12, 0));
}

}  // namespace
}  // namespace backstep::netcode
