#include "netcode/simulator/incidents.hpp"

namespace backstep::netcode {

void Incidents::stir_server() {
    if (match_.random().chance(0.02F)) {
        match_.stall_for(match_.random_time(0.05F, 0.6F));
        ++result_.stalls;
    }
    ServerCore& server = match_.server();
    if (server.status().phase == MatchPhase::paused) {
        server.set_paused(match_.random().chance(0.3F));
    } else if (server.status().phase == MatchPhase::playing && match_.random().chance(0.06F)) {
        // None in the first match, so that a failure there has the same tick as in `synctest` and the step.
        if (server.status().number > 1 && match_.random().chance(0.6F)) {
            server.set_paused(true);
            ++result_.pauses;
        } else {
            server.end_match({"the soak goes on"});
            if (match_.random().chance(0.5F)) end_match_calmly();
        }
    }
}

void Incidents::end_match_calmly() {
    std::vector<Person*> calm;
    for (Person& person : crowd_.people()) {
        if (std::exchange(person.busy, true)) continue;
        person.client->mute(true);
        calm.push_back(&person);
    }
    settling_ = true;
    match_.scheduler().after(AuditedClient::kSettling, [this, calm] {
        settling_ = false;
        for (Person* person : calm) {
            if (!person->client->has_strayed() && person->client->has_caught_up())
                person->client->check_settled();
            person->client->mute(false);
            person->busy = false;
        }
    });
}

void Incidents::correspond(Person& person, std::uint32_t most) {
    for (std::uint32_t left = match_.random().below(most + 1); left > 0; --left)
        person.correspondence.send_command();
    if (match_.random().chance(0.3F)) person.correspondence.send_message();
}

void Incidents::stir() {
    stir_server();
    for (Person& person : crowd_.people()) {
        match_.scheduler().after(match_.random_time(0, 1), [this, &person] { correspond(person, 3); });
        if (person.busy || !match_.random().chance(0.15F)) continue;
        person.busy = true;
        const std::uint32_t lot = match_.random().below(10);
        if (lot < 2) {
            rest(person, outage(person));
        } else if (lot < 4) {
            rest(person, stall(person, match_.random_time(0.05F, 2)));
        } else if (lot < 7) {
            desync(person);
        } else if (lot < 8) {
            rest(person, stall(person, match_.random_time(8, 13)));  // a laptop's lid
        } else {
            come_and_go(person);
        }
    }
}

Micros Incidents::outage(Person& person) {
    const Micros time = match_.random_time(0.1F, 3);
    person.client->drop_for(time);
    ++result_.outages;
    return time;
}

Micros Incidents::stall(Person& person, Micros time) {
    person.client->suspend_for(time);
    ++result_.stalls;
    return time;
}

void Incidents::desync(Person& person) {
    person.client->inject_desync();
    const Micros trouble = match_.random().chance(0.25F) ? outage(person) : 0;
    match_.scheduler().after(trouble + kSecond, [this, &person] {
        match_.scheduler().when([&person] { return !person.client->under_repair(); },
                                [this, &person] { rest(person, 0); });
    });
}

void Incidents::come_and_go(Person& person) {
    // Presses that are under way would be lost with the process, so they are counted first.
    person.client->mute(true);
    const auto leave = [this, &person] {
        // After a crash the server may still hold the old connection, or have given up on it.
        crowd_.leave(person,
                     match_.random().chance(0.5F) ? DisconnectReason::goodbye : DisconnectReason::lost);
        match_.scheduler().after(match_.random_time(0.1F, match_.random().chance(0.7F) ? 3 : 20),
                                 [this, &person] { crowd_.join(person); });
    };
    const auto check = [this, &person, leave] {
        if (person.client->has_strayed()) return;  // it stays, to make its report
        person.client->check_settled();
        // These are cut off at any point of their way, and must get there by the next connection.
        correspond(person, 8);
        match_.scheduler().after(match_.random_time(0, 0.3F), [&person, leave] {
            if (!person.client->has_strayed()) leave();
        });
    };
    when_caught_up(person, AuditedClient::kSettling, check);
}

void Incidents::when_caught_up(Person& person, Micros time, const std::function<void()>& action) {
    match_.scheduler().after(time, [this, &person, action] {
        match_.scheduler().when([&person] { return person.client->has_caught_up(); }, action);
    });
}

void Incidents::rest(Person& person, Micros time) {
    when_caught_up(person, time + kSecond, [&person] { person.busy = false; });
}

}  // namespace backstep::netcode
