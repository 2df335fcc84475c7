#include "netcode/desync/tick_news.hpp"

#include <backstep/payload.hpp>

#include "base/hash.hpp"
#include "base/text.hpp"

namespace backstep::netcode {
namespace {

constexpr std::size_t kMaxLineBytes = 400;
constexpr std::size_t kMaxShownBytes = 16;

std::string payload_text(const Payload& payload, const std::function<std::string(const Payload&)>& describe) {
    std::string words = describe ? describe(payload) : "";
    if (words.empty()) words = describe_fields<Picks>(payload);
    if (words.empty() && !payload.bytes.empty()) {
        words = std::to_string(payload.bytes.size()) + " bytes:";
        for (const std::byte byte :
             std::span(payload.bytes).first(std::min(payload.bytes.size(), kMaxShownBytes)))
            words += ' ' + hash_text(std::to_integer<std::uint64_t>(byte)).substr(14);
        if (payload.bytes.size() > kMaxShownBytes) words += " ...";
    }
    return words.empty() ? payload.type : payload.type + " (" + clean_text(words, kMaxLineBytes) + ')';
}

}  // namespace

std::vector<std::string> describe_news(const TickInputs& inputs, const Roster& roster,
                                       const std::function<std::string(const Payload&)>& describe) {
    constexpr std::array kVerbs{" joined", " left", " lost the connection", " returned"};
    static_assert(kVerbs.size() == static_cast<std::size_t>(PlayerEvent::Kind::count));
    const auto name_of = [&](PlayerSlot slot) -> std::string {
        if (slot == kNoSlot) return "the server";
        return roster[slot].empty() ? "player " + std::to_string(slot) : roster[slot];
    };
    std::vector<std::string> lines;
    for (const PlayerEvent& event : inputs.events) {
        lines.push_back((event.name.empty() ? name_of(event.slot) : event.name) +
                        kVerbs[static_cast<std::size_t>(event.kind)]);
        if (!event.data.type.empty()) lines.back() += " with " + payload_text(event.data, describe);
    }
    for (const GameCommand& command : inputs.commands)
        lines.push_back(name_of(command.from) + " sent " + payload_text(command.payload, describe));
    return lines;
}

}  // namespace backstep::netcode
