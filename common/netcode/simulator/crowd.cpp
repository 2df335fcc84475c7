#include "netcode/simulator/crowd.hpp"

#include <backstep/fields.hpp>

#include <utility>

namespace backstep::netcode {
namespace {

constexpr Micros kWarmUp = 2 * kSecond;
constexpr double kMaxClockDrift = 0.001;

}  // namespace

Crowd::Crowd(VirtualMatch& match, const SoakSetup& setup, const Truth& truth, SoakResult& result)
    : match_(match), setup_(setup), truth_(truth), result_(result) {
    people_.reserve(static_cast<std::size_t>(setup.clients));
    for (std::uint32_t index = 0; std::cmp_less(index, setup.clients); ++index) {
        Person& person = people_.emplace_back(index);
        if (index % 2 == 0) person.cache = std::make_shared<VirtualClient::Cache>();
        for (std::uint8_t& byte : person.token) byte = static_cast<std::uint8_t>(match.random().bits());
        match.scheduler().after(match.random_time(0, 1), [this, &person] { join(person); });
    }
}

AuditedClient* Crowd::client_of(PeerId peer) const {
    for (const Person& person : people_) {
        if (person.client && person.client->peer() == peer) return person.client.get();
    }
    return nullptr;
}

void Crowd::join(Person& person) {
    VirtualClient::Setup client{.link = setup_.link, .config = {.name = person.name, .token = person.token}};
    client.config.outbox = person.correspondence.outbox();
    client.cache = person.cache;
    client.game = setup_.make_game();
    client.controller = setup_.make_player(match_.random().bits());
    client.clock_speed = 1 + kMaxClockDrift * match_.random().between(-1, 1);
    person.client = std::make_unique<AuditedClient>(match_, truth_, person.correspondence, std::move(client));
    match_.scheduler().when(
        [&person] { return person.client->welcome().has_value(); },
        [this, &person, first = match_.server().status().number] { joined(person, first); });
}

void Crowd::joined(Person& person, MatchNumber first_match) {
    const Welcome& welcome = person.client->welcome().value();
    // Only the Welcome to the first match says so.
    const bool rejoined = welcome.match == first_match ? welcome.rejoined : person.due_slot != kNoSlot;
    audit(person.due_slot == kNoSlot || (rejoined && welcome.slot == person.due_slot), match_.tick(),
          person.name + " did not get its seat back");
    person.due_slot = welcome.slot;
    ++(rejoined ? result_.rejoins : result_.joins);
    result_.slowest_join = std::max(result_.slowest_join, person.client->join_time());
    match_.scheduler().after(kWarmUp, [this, &person] {
        meter_.start(match_.now(), *person.client);
        person.metered = true;
        person.busy = false;
    });
}

void Crowd::leave(Person& person, DisconnectReason reason) {
    AuditedClient& client = *person.client;
    if (std::exchange(person.metered, false)) meter_.stop(match_.now(), client);
    result_.digest = hash_chain(result_.digest, hash_chain(client.up().digest, client.down().digest));
    result_.rollbacks += client.core().stats().rollbacks;
    result_.compared_ticks += client.counts().compared_ticks;
    result_.injected_desyncs += client.counts().injected;
    result_.presses += client.counts().presses;
    result_.effects += client.counts().effects;
    result_.refused_commands += client.counts().refused_commands;
    result_.messages += client.counts().messages;
    client.end(reason);
    person.client.reset();
}

void Crowd::disperse() {
    for (Person& person : people_) {
        if (person.client) leave(person, DisconnectReason::goodbye);
    }
    meter_.write_rates(result_);
}

}  // namespace backstep::netcode
