#include "netcode/simulator/soak_meter.hpp"

namespace backstep::netcode {

void SoakMeter::add(Micros now, const VirtualClient& client, double sign) {
    const PlayerStats player = client.on_server().value_or(PlayerStats{});
    const auto with_sign = [sign](std::uint64_t count) { return sign * static_cast<double>(count); };
    seconds_ += sign * to_ms(now) / 1000;
    inputs_ += with_sign(player.inputs);
    late_inputs_ += with_sign(player.late_inputs);
    rollbacks_ += with_sign(client.core().stats().rollbacks);
    resimulated_ticks_ += with_sign(client.core().stats().resimulated_ticks);
    bytes_down_ += with_sign(client.bytes_down());
    bytes_up_ += with_sign(client.bytes_up());
}

void SoakMeter::write_rates(SoakResult& result) const {
    const auto ratio = [](double part, double whole) { return whole > 0 ? part / whole : 0; };
    result.late_input_share = ratio(late_inputs_, inputs_);
    result.mean_rollback_ticks = ratio(resimulated_ticks_, rollbacks_);
    result.kbit_per_s_down = ratio(bytes_down_ * 8 / 1000, seconds_);
    result.kbit_per_s_up = ratio(bytes_up_ * 8 / 1000, seconds_);
}

}  // namespace backstep::netcode
