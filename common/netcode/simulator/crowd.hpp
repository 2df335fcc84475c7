#pragma once

#include "netcode/simulator/audited_client.hpp"
#include "netcode/simulator/soak_meter.hpp"

namespace backstep::netcode {

/// One player of a soak, through all their connections. They meet one incident at a time.
struct Person {
    explicit Person(std::uint32_t index)
        : name("client " + std::to_string(index + 1)), correspondence(index) {}

    std::string name;
    Correspondence correspondence;
    Token token{};
    std::unique_ptr<AuditedClient> client;  ///< Null while they are away.
    std::shared_ptr<VirtualClient::Cache>
        cache;  ///< Every second person has one; the others always download.
    bool metered = false;
    bool busy = true;               ///< With joining, or with an incident.
    PlayerSlot due_slot = kNoSlot;  ///< That a rejoin must give.
};

/// The people of a soak, and their joining and leaving. What a connection did goes into `result` as it ends.
class Crowd {
public:
    /// Everyone joins within the first second. The arguments must outlive this.
    Crowd(VirtualMatch& match, const SoakSetup& setup, const Truth& truth, SoakResult& result);

    [[nodiscard]] std::span<Person> people() { return people_; }
    /// Null if that connection has ended.
    [[nodiscard]] AuditedClient* client_of(PeerId peer) const;

    /// The person stops being busy once they have played for a moment.
    void join(Person& person);
    void leave(Person& person, DisconnectReason reason);
    /// Everyone leaves, which completes the result's counts and rates.
    void disperse();

private:
    void joined(Person& person, MatchNumber first_match);

    VirtualMatch& match_;
    const SoakSetup& setup_;
    const Truth& truth_;
    SoakResult& result_;
    std::vector<Person> people_;
    SoakMeter meter_;
};

}  // namespace backstep::netcode
