#pragma once

#include "netcode/simulator/crowd.hpp"

namespace backstep::netcode {

/// What goes wrong in a soak: stalls, outages, desyncs, people who leave and come back, pauses and the ends
/// of matches, all amid commands and messages. A person is busy from the start of an incident until they have
/// caught up after it.
class Incidents {
public:
    /// Outages and stalls are counted in `result`. The arguments must outlive this.
    Incidents(VirtualMatch& match, Crowd& crowd, SoakResult& result)
        : match_(match), crowd_(crowd), result_(result) {}

    /// Draws the incidents of one second, for the server and for each person who is not busy.
    void stir();

    /// Whether the next match may start, once the server is loading it.
    [[nodiscard]] bool allow_next_match() const { return !settling_; }

private:
    void stir_server();
    /// It first lets the presses of those who are not busy arrive, to count them.
    void end_match_calmly();
    void correspond(Person& person, std::uint32_t most);

    /// Both return the incident's length.
    Micros outage(Person& person);
    Micros stall(Person& person, Micros time);

    void desync(Person& person);
    void come_and_go(Person& person);
    void when_caught_up(Person& person, Micros time, const std::function<void()>& action);
    /// Leaves the person alone until an incident of this length is over, and a snapshot after it too.
    void rest(Person& person, Micros time);

    VirtualMatch& match_;
    Crowd& crowd_;
    SoakResult& result_;
    bool settling_ = false;
};

}  // namespace backstep::netcode
