#pragma once

#include "netcode/simulator/soak.hpp"
#include "netcode/simulator/virtual_client.hpp"

namespace backstep::netcode {

/// Works out a soak's rates, over the stretches for which its clients are measured.
class SoakMeter {
public:
    /// Each `start` needs its `stop`, before that client ends.
    void start(Micros now, const VirtualClient& client) { add(now, client, -1); }
    void stop(Micros now, const VirtualClient& client) { add(now, client, 1); }

    void write_rates(SoakResult& result) const;

private:
    void add(Micros now, const VirtualClient& client, double sign);

    double seconds_ = 0;
    double inputs_ = 0;
    double late_inputs_ = 0;
    double rollbacks_ = 0;
    double resimulated_ticks_ = 0;
    double bytes_down_ = 0;
    double bytes_up_ = 0;
};

}  // namespace backstep::netcode
