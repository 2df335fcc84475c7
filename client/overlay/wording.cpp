#include "overlay/wording.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/text.hpp"
#include "netcode/desync/diagnosis.hpp"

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

std::string differences_text(std::span<const FieldDifference> differences, Tick tick) {
    if (differences.empty()) return fmt::format("none found at tick {}", tick);
    std::set<std::string_view> objects;
    for (const FieldDifference& difference : differences) objects.insert(difference.name.object);
    const auto at_least = [&](std::size_t count, const char* noun) {
        return fmt::format("{}{} {}{}", count, differences.size() >= netcode::kMaxDifferences ? "+" : "",
                           noun, count == 1 ? "" : "s");
    };
    return fmt::format("{} of {} at tick {}", at_least(differences.size(), "field"),
                       at_least(objects.size(), "object"), tick);
}

std::string summary_text(std::span<const FieldDifference> differences) {
    if (differences.empty()) return "no field could be compared";
    const FieldDifference& first = differences.front();
    std::string text = first.name.object + ": " + first.name.field;
    if (const std::size_t count = differences.size(); count > 1)
        return fmt::format("{} and {}{} more", text, count - 1, count >= netcode::kMaxDifferences ? "+" : "");
    if (const std::optional<std::uint64_t> ulps = netcode::distance_ulps(first.ours, first.theirs))
        text += fmt::format(", {} {}", count_text(*ulps), *ulps == 1 ? "ULP" : "ULPs");
    return text;
}

std::string spread_text(std::span<const netcode::Spread> spread) {
    std::size_t end = spread.size();
    while (end > 0 && spread[end - 1].objects == 0) --end;
    if (end < spread.size()) return fmt::format("it faded by itself at tick {}", spread[end].tick);
    const int objects = spread.back().objects;
    return fmt::format("{} by tick {}", counted(objects, "object"), spread.back().tick);
}

std::string count_text(std::uint64_t count) {
    if (count < 100'000) return fmt::format("{}", count);
    const std::string digits = fmt::format("{}", count);
    return fmt::format("{}.{}e{}", digits[0], digits[1], digits.size() - 1);
}

std::string length_text(float metres) {
    if (metres == 0) return "0";
    float value = metres;
    for (const char* unit : {"m", "mm", "µm"}) {
        if (value >= 0.9995F) return fmt::format("{:.{}g} {}", value, value < 999.5F ? 3 : 6, unit);
        value *= 1000;
    }
    return fmt::format("{:.3g} nm", value);
}

std::string clock_text(float seconds) {
    const auto whole = static_cast<int>(std::ceil(std::clamp(seconds, 0.0F, 1e6F)));
    return fmt::format("{}:{:02}", whole / 60, whole % 60);
}

}  // namespace backstep::client
