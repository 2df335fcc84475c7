#pragma once

#include "netcode/protocol/bits.hpp"

namespace backstep::netcode {

/// Codes inputs against those of the tick before. A player who holds the same controls and presses nothing
/// costs one bit. Recordings and reports hold this coding too, so a change needs new formats of both.
class InputCodec {
public:
    /// Of an input that holds what the one before it held.
    static constexpr std::size_t kMaxPressBits = 3 + 17;
    static constexpr std::size_t kMaxInputBits = 2 + 9 * kMaxHeldBytes + 18;
    static constexpr std::size_t kMaxCommandsInTick = 1024;

    explicit InputCodec(std::size_t held_bytes) : held_bytes_(held_bytes) {
        BACKSTEP_ASSERT(held_bytes <= kMaxHeldBytes);
    }

    void write(BitWriter& writer, const Input& before, const Input& input) const;
    /// Turns the value of the tick before into this tick's.
    void read(BitReader& reader, Input& input) const;
    [[nodiscard]] std::size_t size_bits(const Input& before, const Input& input) const;

    /// A whole tick, in whole bytes. `take` reads off the front as `read` does, and throws DecodeError.
    void put(Bytes& out, const TickInputs& before, const TickInputs& inputs) const;
    void take(ByteView& bytes, TickInputs& inputs) const;

    /// Clears the held bytes that the game says it does not use, since they never cross the wire.
    [[nodiscard]] Input trimmed(Input input) const;

private:
    std::size_t held_bytes_;
};

}  // namespace backstep::netcode
