#include "netcode/simulator/soak.hpp"

#include <utility>

#include "netcode/simulator/audited_client.hpp"

namespace backstep::netcode {
namespace {

constexpr Micros kWarmUp = 2 * kSecond;
/// Long enough for every press to arrive and act, on any profile.
constexpr Micros kSettling = 3 * kSecond;
constexpr Micros kLongestAftermath = 90 * kSecond;
constexpr double kMaxClockDrift = 0.001;
constexpr std::size_t kMaxPacketsUnderWayPerClient = 1000;

/// What the rates are worked out from.
struct Meter {
    double seconds = 0;
    double inputs = 0;
    double late_inputs = 0;
    double rollbacks = 0;
    double resimulated_ticks = 0;
    double bytes_down = 0;
    double bytes_up = 0;

    void add(const Meter& other, double sign) {
        for (const auto figure : {&Meter::seconds, &Meter::inputs, &Meter::late_inputs, &Meter::rollbacks,
                                  &Meter::resimulated_ticks, &Meter::bytes_down, &Meter::bytes_up}) {
            this->*figure += sign * other.*figure;
        }
    }
};

double ratio(double part, double whole) {
    return whole > 0 ? part / whole : 0;
}

/// One person, through all their connections. They meet one incident at a time.
struct Person {
    std::string name;
    Token token{};
    std::unique_ptr<AuditedClient> client;
    bool metered = false;
    bool busy = false;
    PlayerSlot due_slot = kNoSlot;  ///< That a rejoin must give.
};

class Soak final : public VirtualMatch {
public:
    explicit Soak(const SoakSetup& setup)
        : VirtualMatch(setup.seed, {.name = "soak", .tick_rate = kSoakTickRate, .max_players = kMaxPlayers},
                       setup.make_game(), *setup.initial_state),
          setup_(setup),
          people_(static_cast<std::size_t>(setup.clients)) {
        on_tick();
    }

    SoakResult run() {
        try {
            play();
        } catch (const AuditFailure& failure) {
            result_.failure = failure.what();
        }
        for (Person& person : people_) {
            if (person.client) leave(person, Parting::goodbye);
        }
        result_.ticks = tick();
        result_.late_input_share = ratio(meter_.late_inputs, meter_.inputs);
        result_.mean_rollback_ticks = ratio(meter_.resimulated_ticks, meter_.rollbacks);
        result_.kbit_per_s_down = ratio(meter_.bytes_down * 8 / 1000, meter_.seconds);
        result_.kbit_per_s_up = ratio(meter_.bytes_up * 8 / 1000, meter_.seconds);
        return result_;
    }

private:
    void play() {
        for (std::size_t index = 0; index < people_.size(); ++index) {
            Person& person = people_[index];
            person.name = "player " + std::to_string(index + 1);
            for (std::uint8_t& byte : person.token) byte = static_cast<std::uint8_t>(random().bits());
            person.busy = true;
            agenda().after(between(0, 1), [this, &person] { join(person); });
        }
        while (now() < setup_.duration && (!setup_.progress || setup_.progress(now()))) {
            if (setup_.incidents) stir();
            run_second();
        }
        const Micros deadline = now() + kLongestAftermath;
        while (std::ranges::any_of(people_, &Person::busy)) {
            require(now() < deadline, "a client never recovered");
            run_second();
        }
        for (Person& person : people_) person.client->mute(true);
        for (const Micros end = now() + kSettling; now() < end;) run_second();
        for (Person& person : people_) person.client->check_settled();
    }

    void run_second() {
        run_for(kSecond);
        for (const Person& person : people_) {
            if (person.client) person.client->check_bounds();
        }
        require(server().rejected_packets() == 0, "the server rejected a client's packet");
        require(server().peers() <= 2 * people_.size(), "connections pile up on the server");
        require(agenda().size() <= kMaxPacketsUnderWayPerClient * people_.size(), "packets pile up");
    }

    void require(bool holds, const std::string& otherwise) const {
        if (!holds) throw AuditFailure("tick " + std::to_string(tick()) + ": " + otherwise);
    }

    Micros between(float low_s, float high_s) {
        return static_cast<Micros>(random().between(low_s, high_s) * 1e6F);
    }

    // Joining and leaving.

    void join(Person& person) {
        VirtualClient::Setup client{.link = setup_.link,
                                    .config = {.name = person.name, .token = person.token}};
        client.game = setup_.make_game();
        client.controller = setup_.make_player(random().bits());
        client.clock_speed = 1 + kMaxClockDrift * random().between(-1, 1);
        person.client = std::make_unique<AuditedClient>(*this, true_hashes_, std::move(client));
        when([&person] { return person.client->welcome().has_value(); }, [this, &person] { joined(person); });
    }

    void joined(Person& person) {
        const Welcome& welcome = person.client->welcome().value();
        require(person.due_slot == kNoSlot || (welcome.rejoined && welcome.slot == person.due_slot),
                person.name + " did not get its seat back");
        person.due_slot = welcome.slot;
        ++(welcome.rejoined ? result_.rejoins : result_.joins);
        result_.slowest_join = std::max(result_.slowest_join, person.client->join_time());
        agenda().after(kWarmUp, [this, &person] {
            meter_.add(reading_of(*person.client), -1);
            person.metered = true;
            person.busy = false;
        });
    }

    void leave(Person& person, Parting parting) {
        AuditedClient& client = *person.client;
        if (std::exchange(person.metered, false)) meter_.add(reading_of(client), 1);
        result_.digest = hash_chain(result_.digest, hash_chain(client.up().digest, client.down().digest));
        result_.rollbacks += client.core().stats().rollbacks;
        result_.compared_ticks += client.counts().compared_ticks;
        result_.injected_desyncs += client.counts().injected;
        result_.presses += client.counts().presses;
        result_.effects += client.counts().effects;
        client.end(parting);
        person.client.reset();
    }

    [[nodiscard]] Meter reading_of(const AuditedClient& client) const {
        const PlayerStats player = client.on_server().value_or(PlayerStats{});
        const auto real = [](std::uint64_t count) { return static_cast<double>(count); };
        return {to_ms(now()) / 1000,
                real(player.inputs),
                real(player.late_inputs),
                real(client.core().stats().rollbacks),
                real(client.core().stats().resimulated_ticks),
                real(client.bytes_down()),
                real(client.bytes_up())};
    }

    // Incidents.

    void stir() {
        if (random().chance(0.02F)) {
            stall_for(between(0.05F, 0.6F));
            ++result_.stalls;
        }
        for (Person& person : people_) {
            if (person.busy || !random().chance(0.15F)) continue;
            person.busy = true;
            const std::uint32_t lot = random().below(10);
            if (lot < 2) {
                rest(person, outage(person));
            } else if (lot < 4) {
                rest(person, stall(person, between(0.05F, 2)));
            } else if (lot < 7) {
                desync(person);
            } else if (lot < 8) {
                rest(person, stall(person, between(8, 13)));  // a laptop's lid
            } else {
                come_and_go(person);
            }
        }
    }

    /// Returns its length, as does `stall`.
    Micros outage(Person& person) {
        const Micros time = between(0.1F, 3);
        person.client->drop_for(time);
        ++result_.outages;
        return time;
    }

    Micros stall(Person& person, Micros time) {
        person.client->suspend_for(time);
        ++result_.stalls;
        return time;
    }

    void desync(Person& person) {
        person.client->inject_desync();
        const Micros trouble = random().chance(0.25F) ? outage(person) : 0;
        agenda().after(trouble + kSecond, [this, &person] {
            when([&person] { return !person.client->under_repair(); }, [this, &person] { rest(person, 0); });
        });
    }

    void come_and_go(Person& person) {
        // Presses that are under way would be lost with the process, so they are counted first.
        person.client->mute(true);
        agenda().after(kSettling, [this, &person] {
            person.client->check_settled();
            // After a crash the server may still hold the old connection, or have given up on it.
            leave(person, random().chance(0.5F) ? Parting::goodbye : Parting::lost);
            agenda().after(between(0.1F, random().chance(0.7F) ? 3 : 20), [this, &person] { join(person); });
        });
    }

    /// Leaves the person alone until an incident of this length is over, and a snapshot after it too.
    void rest(Person& person, Micros time) {
        agenda().after(time + kSecond, [this, &person] {
            const auto caught_up = [this, &person] {
                return person.client->core().timeline()->confirmed_tick() > tick() - kSoakTickRate;
            };
            when(caught_up, [&person] { person.busy = false; });
        });
    }

    void when(const std::function<bool()>& condition, const std::function<void()>& action) {
        if (condition()) {
            action();
        } else {
            agenda().after(50 * kMillisecond, [this, condition, action] { when(condition, action); });
        }
    }

    // What the server does.

    [[nodiscard]] AuditedClient* client_of(PeerId peer) const {
        for (const Person& person : people_) {
            if (person.client && person.client->peer() == peer) return person.client.get();
        }
        return nullptr;
    }

    void on_tick() override {
        const History& history = server().history();
        true_hashes_.put(tick()) = history.hash(tick());
        const TickInputs& inputs = history.frame(tick()).inputs;
        for_each_slot(inputs.present, [&](PlayerSlot slot) {
            if (inputs.players[slot].pressed == 0) return;
            AuditedClient* client = client_of(peer_in_slot_[slot]);
            require(client != nullptr, "a player who has gone pressed a button");
            client->note_true_input(inputs.players[slot]);
        });
    }

    void on_event(const ServerEvent& event) override {
        if (event.kind == ServerEvent::Kind::joined || event.kind == ServerEvent::Kind::rejoined) {
            peer_in_slot_[event.player.slot] = event.peer;
        }
        if (AuditedClient* client = client_of(event.peer)) client->note_event(event);
    }

    const SoakSetup& setup_;
    TickRing<std::uint64_t> true_hashes_{60 * kSoakTickRate};
    std::array<PeerId, kMaxPlayers> peer_in_slot_{};
    std::vector<Person> people_;
    Meter meter_;
    SoakResult result_;
};

}  // namespace

SoakResult soak(const SoakSetup& setup) {
    return Soak(setup).run();
}

}  // namespace backstep::netcode
