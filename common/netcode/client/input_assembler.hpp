#pragma once

#include <map>

#include "netcode/protocol/input_codec.hpp"
#include "netcode/protocol/tick_packets.hpp"
#include "netcode/protocol/tick_ring.hpp"

namespace backstep::netcode {

/// Turns the server's packets, which may be lost, repeated, reordered or fragments, into each tick's inputs,
/// once and in order. A tick is coded against the one before, so what follows a gap is held until that is
/// filled.
class InputAssembler {
public:
    InputAssembler(std::size_t held_bytes, Tick start_tick) : codec_(held_bytes), through_(start_tick) {}

    /// Puts the ticks that it completes into `out`, up to `limit`; a packet that starts later is dropped, and
    /// so stays unacknowledged. False if it is malformed, and then nothing changes.
    [[nodiscard]] bool add(const ServerHeader& header, ByteView body, Tick limit, TickRing<TickInputs>& out);

    /// It needs no tick up to this one.
    [[nodiscard]] Tick through() const { return through_; }
    [[nodiscard]] HeldTicks held() const;

private:
    struct Run {
        Tick first = 0;
        Tick last = 0;
        bool continues = true;
    };
    struct Piece {
        Run run;
        Bytes bytes;
        std::uint32_t missing = 0;  ///< One bit for each fragment.
    };
    struct Decoded {
        TickInputs inputs;
        std::size_t bytes = 0;
    };

    [[nodiscard]] bool can_decode(const Run& run) const {
        return !run.continues || run.first <= through_ + 1;
    }
    bool hold(const Run& run, const std::optional<ServerHeader::Fragment>& fragment, ByteView body);
    bool decode(const Run& run, ByteView bytes, Tick limit, TickRing<TickInputs>& out);
    void decode_held(Tick limit, TickRing<TickInputs>& out);

    InputCodec codec_;
    Tick through_;
    TickInputs newest_;  ///< Of that tick.
    TickRing<std::size_t> sizes_{
        kMaxTicksInPacket};       ///< Of the latest ticks as coded, to skip their repeats.
    std::map<Tick, Piece> held_;  ///< By first tick.
    std::vector<Decoded> decoded_;
};

}  // namespace backstep::netcode
