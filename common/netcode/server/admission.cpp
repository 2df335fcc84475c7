#include "netcode/server/admission.hpp"

namespace backstep::netcode {

void Admission::connected(Micros now, PeerId peer, Origin origin, const PublicKey& key) {
    pending_.emplace(peer, PendingPeer{.origin = origin, .key = key, .since = now});
}

void Admission::refuse(PeerId peer, const std::string& reason) {
    pending_.erase(peer);
    door_.refuse(peer, reason);
}

std::string Admission::objection_to(const Hello& hello) const {
    const auto versions = [](const char* what, std::uint32_t ours, std::uint32_t theirs) {
        return std::string("the server has ") + what + ' ' + std::to_string(ours) + " and the client has " +
               std::to_string(theirs) + "; both need the same release";
    };
    if (hello.game.name != game_.name) {
        return "the server runs the game '" + game_.name + "' and the client runs '" + hello.game.name + "'";
    }
    if (hello.game.revision != game_.revision) {
        return versions("simulation revision", game_.revision, hello.game.revision);
    }
    if (hello.game.held_bytes != game_.held_bytes) {
        return versions("an input size of", game_.held_bytes, hello.game.held_bytes);
    }
    return {};
}

bool Admission::receive(Micros now, PeerId peer, const Hello& hello) {
    const auto found = pending_.find(peer);
    if (found == pending_.end() || found->second.hello) return false;
    if (!hellos_[found->second.origin].take(now)) {
        refuse(peer, "too many joins have come from this address; try again in a moment");
    } else if (const std::string objection = objection_to(hello); !objection.empty()) {
        refuse(peer, objection);
    } else {
        found->second.hello = hello;
    }
    return true;
}

bool Admission::receive(PeerId peer, const CompanionHello& hello) {
    const auto found = pending_.find(peer);
    if (found == pending_.end() || !found->second.hello ||
        found->second.companions.size() == found->second.hello->companions)
        return false;
    found->second.companions.push_back(hello);
    return true;
}

bool Admission::receive(PeerId peer, const TicketPart& part) {
    const auto found = pending_.find(peer);
    if (found == pending_.end()) return false;
    PendingPeer& pending = found->second;
    if (!pending.hello || pending.ticket.size() + part.text.size() > pending.hello->ticket_bytes)
        return false;
    pending.ticket += part.text;
    return true;
}

void Admission::refuse_the_silent(Micros now) {
    for (auto next = pending_.begin(); next != pending_.end();) {
        const auto& [peer, pending] = *next++;
        if (!pending.introduced() && now - pending.since > kPatience)
            refuse(peer, "the client did not introduce itself");
    }
}

std::optional<Admission::Applicant> Admission::next_applicant() {
    const auto first =
        std::ranges::find_if(pending_, [](const auto& entry) { return entry.second.introduced(); });
    if (first == pending_.end()) return std::nullopt;
    Applicant applicant{first->first, first->second.key, std::move(*first->second.hello),
                        std::move(first->second.companions), std::move(first->second.ticket)};
    pending_.erase(first);
    return applicant;
}

}  // namespace backstep::netcode
