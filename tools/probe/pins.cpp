#include "probe/pins.hpp"

#include <backstep/error.hpp>

#include <algorithm>
#include <fstream>
#include <iomanip>
#include <sstream>

namespace backstep::probe {

std::string to_text(const Pins& pins) {
    std::ostringstream text;
    text << "# Written by tools/determinism-matrix --repin. See docs/determinism.md.\n"
         << "revision " << pins.revision << '\n'
         << "# scene     last tick  its hash          chain over all ticks\n";
    for (const Pin& pin : pins.runs) {
        text << std::left << std::setw(15) << pin.scene << ' ' << std::right << std::setw(5) << pin.last_tick
             << "  " << pin.hash << "  " << pin.chain << '\n';
    }
    return text.str();
}

Pins read_pins(const std::string& path) {
    std::ifstream file(path);
    if (!file) throw UsageError(path + ": cannot be read");
    Pins pins;
    int number = 0;
    for (std::string line; std::getline(file, line);) {
        ++number;
        std::istringstream words(line);
        std::string first;
        if (!(words >> first) || first.starts_with('#')) continue;
        if (first == "revision") {
            words >> pins.revision;
        } else {
            Pin& pin = pins.runs.emplace_back(Pin{.scene = first});
            words >> pin.last_tick >> pin.hash >> pin.chain;
        }
        if (!words) throw UsageError(path + ':' + std::to_string(number) + ": neither a revision nor a pin");
    }
    if (pins.revision == 0) throw UsageError(path + ": has no revision");
    return pins;
}

std::optional<std::string> find_objection(const Pins& pinned, const Pins& next) {
    if (next.revision > pinned.revision) return std::nullopt;
    const std::string revision = std::to_string(next.revision);
    if (next.revision < pinned.revision) {
        return "the revision went back from " + std::to_string(pinned.revision) + " to " + revision;
    }
    for (const Pin& pin : pinned.runs) {
        if (std::find(next.runs.begin(), next.runs.end(), pin) == next.runs.end()) {
            return pin.scene + " has changed, but the revision is still " + revision;
        }
    }
    return std::nullopt;
}

}  // namespace backstep::probe
