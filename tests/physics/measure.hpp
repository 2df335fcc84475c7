// Checks that also print what they measured, for the figures in docs/physics.md.
#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <cstdio>
#include <string>

namespace backstep::physics::testing {

inline void expect_at_most(const std::string& what, double measured, double bound) {
    std::printf("measured: %s: %.3g (at most %.3g)\n", what.c_str(), measured, bound);
    EXPECT_LE(measured, bound) << what;
}

/// The worst relative error over several cases of one law.
class WorstError {
public:
    WorstError(std::string what, double bound_percent)
        : what_(std::move(what)), bound_percent_(bound_percent) {}
    WorstError(const WorstError&) = delete;
    WorstError& operator=(const WorstError&) = delete;
    ~WorstError() { expect_at_most(what_ + ", error in percent", worst_percent_, bound_percent_); }

    void compare(double measured, double expected) {
        const double percent = 100 * std::fabs(measured / expected - 1);
        EXPECT_LE(percent, bound_percent_) << what_ << ": " << measured << " instead of " << expected;
        worst_percent_ = std::max(worst_percent_, percent);
    }

private:
    std::string what_;
    double bound_percent_;
    double worst_percent_ = 0;
};

}  // namespace backstep::physics::testing
