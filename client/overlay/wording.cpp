#include "overlay/wording.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace backstep::client {

const char* verdict_name(netcode::Verdict verdict) {
    switch (verdict) {
        case netcode::Verdict::pending: return "pending";
        case netcode::Verdict::match: return "match";
        case netcode::Verdict::desync: return "desync";
        case netcode::Verdict::repaired: break;
    }
    return "repaired";
}

std::string repair_text(const netcode::Desync& desync) {
    return fmt::format("repaired in {:.0f} ms from a {:.1f} kB snapshot", to_ms(desync.repair_time),
                       static_cast<double>(desync.snapshot_bytes) / 1000);
}

std::string remainder_text(const netcode::Desync& desync, std::size_t shown) {
    const std::size_t count = desync.differences.size();
    if (count == 0) return fmt::format("No differing field was found at tick {}.", desync.compared_tick);
    std::string text;
    if (count > shown) {
        text = fmt::format("{}{} more {}. ", count == netcode::kMaxDifferences ? "At least " : "",
                           count - shown, count - shown == 1 ? "field differs" : "fields differ");
    }
    if (desync.compared_tick != desync.tick)
        text += fmt::format("Values are from tick {}.", desync.compared_tick);
    return text;
}

std::string clock_text(float seconds) {
    const auto whole = static_cast<int>(std::ceil(std::clamp(seconds, 0.0F, 1e6F)));
    return fmt::format("{}:{:02}", whole / 60, whole % 60);
}

}  // namespace backstep::client
