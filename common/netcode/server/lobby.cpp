#include "netcode/server/lobby.hpp"

namespace backstep::netcode {

Lobby::Lobby(const ServerConfig& config, GameIdentity game, Door& door)
    : game_(std::move(game)), door_(door), secrets_(config.secret) {
    if (config.password.empty()) return;
    secrets_.fill(salt_);
    key_.emplace(config.password, salt_);
}

void Lobby::connected(Micros now, PeerId peer, Origin origin) {
    guests_.emplace(peer, Guest{.origin = origin, .since = now});
}

Lobby::Guest* Lobby::find(PeerId peer, Stage stage) {
    const auto found = guests_.find(peer);
    return found != guests_.end() && found->second.stage == stage ? &found->second : nullptr;
}

void Lobby::refuse(PeerId peer, const std::string& reason) {
    guests_.erase(peer);
    door_.refuse(peer, reason);
}

std::string Lobby::objection_to(const Hello& hello) const {
    const auto versions = [](const char* what, std::uint32_t ours, std::uint32_t theirs) {
        return std::string("the server has ") + what + ' ' + std::to_string(ours) + " and the client has " +
               std::to_string(theirs) + "; both need the same release";
    };
    if (hello.protocol != kProtocolVersion) return versions("protocol", kProtocolVersion, hello.protocol);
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

bool Lobby::receive(Micros now, PeerId peer, const Hello& hello) {
    Guest* guest = find(peer, Stage::owes_hello);
    if (guest == nullptr) return false;
    if (!hellos_[guest->origin].take(now)) {
        refuse(peer, "too many joins have come from this address; try again in a moment");
    } else if (const std::string objection = objection_to(hello); !objection.empty()) {
        refuse(peer, objection);
    } else {
        *guest = {guest->origin, now, key_ ? Stage::owes_proof : Stage::passed, hello};
        if (key_) {
            secrets_.fill(guest->nonce);
            door_.challenge(peer, {salt_, guest->nonce});
        }
    }
    return true;
}

bool Lobby::receive(Micros now, PeerId peer, const Proof& proof) {
    Guest* guest = find(peer, Stage::owes_proof);
    if (guest == nullptr) return false;
    // The limit comes first, so that past it a right guess looks like a wrong one.
    if (RateLimit& limit = wrong_passwords_[guest->origin]; !limit.allows(now)) {
        refuse(peer, "too many wrong passwords have come from this address; try again in " +
                         std::to_string(kWrongPasswordRate.interval / kSecond) + " s");
    } else if (!key_->verifies(guest->nonce, proof.signature)) {
        limit.take(now);
        refuse(peer, "the password is wrong");
    } else {
        guest->stage = Stage::passed;
    }
    return true;
}

void Lobby::refuse_the_silent(Micros now) {
    for (auto next = guests_.begin(); next != guests_.end();) {
        const auto& [peer, guest] = *next++;
        if (guest.stage == Stage::passed || now - guest.since <= kPatience) continue;
        refuse(peer, guest.stage == Stage::owes_hello ? "the client did not introduce itself"
                                                      : "the client gave no password");
    }
}

std::optional<Lobby::Applicant> Lobby::next_applicant() {
    const auto first =
        std::ranges::find_if(guests_, [](const auto& entry) { return entry.second.stage == Stage::passed; });
    if (first == guests_.end()) return std::nullopt;
    Applicant applicant{first->first, std::move(first->second.hello)};
    guests_.erase(first);
    return applicant;
}

}  // namespace backstep::netcode
