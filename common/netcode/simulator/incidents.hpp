#pragma once

#include "netcode/simulator/crowd.hpp"

namespace backstep::netcode {

/// What goes wrong in a soak: stalls, outages, desyncs, and people who leave and come back. A person is busy
/// from the start of an incident until they have caught up after it.
class Incidents {
public:
    /// Outages and stalls are counted in `result`. The arguments must outlive this.
    Incidents(VirtualMatch& match, Crowd& crowd, SoakResult& result)
        : match_(match), crowd_(crowd), result_(result) {}

    /// Draws the incidents of one second, for the server and for each person who is not busy.
    void stir();

private:
    /// Both return the incident's length.
    Micros outage(Person& person);
    Micros stall(Person& person, Micros time);

    void desync(Person& person);
    void come_and_go(Person& person);
    /// Leaves the person alone until an incident of this length is over, and a snapshot after it too.
    void rest(Person& person, Micros time);

    VirtualMatch& match_;
    Crowd& crowd_;
    SoakResult& result_;
};

}  // namespace backstep::netcode
