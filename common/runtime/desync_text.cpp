#include "runtime/desync_text.hpp"

#include <fmt/core.h>

namespace backstep::runtime {

std::string value_text(const FieldValue& value) {
    switch (value.kind) {
        case FieldValue::Kind::float32: return fmt::format("{}", static_cast<float>(value.number));
        case FieldValue::Kind::float64: return fmt::format("{}", value.number);
        case FieldValue::Kind::integer: break;
    }
    return value.number < 0 ? fmt::format("{:.0f}", value.number) : fmt::format("{}", value.bits);
}

std::string difference_text(const FieldDifference& difference) {
    if (difference.name.field == "exists") {
        return fmt::format("{} exists on the {} only", difference.name.object,
                           difference.ours.bits != 0 ? "client" : "server");
    }
    return fmt::format("{} {} is {} on the client and {} on the server", difference.name.object,
                       difference.name.field, value_text(difference.ours), value_text(difference.theirs));
}

}  // namespace backstep::runtime
