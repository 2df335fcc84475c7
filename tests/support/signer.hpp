#pragma once

#include <backstep/game.hpp>

#include <string>

#include "netcode/protocol/input_codec.hpp"

namespace backstep::testing {

/// A player whose inputs an eavesdropper knows and looks for. It needs a game with three held bytes.
class Signer final : public Controller {
public:
    static constexpr Input kSignature{.held = {0xA5, 0x3C, 0x96}};

    Input next_input(const GameState& /*state*/, PlayerSlot /*self*/) override {
        signing_ = !signing_;
        return signing_ ? kSignature : Input{};
    }

    /// The signature as a packet holds it.
    static std::string packed() {
        netcode::BitWriter writer;
        netcode::InputCodec(3).write(writer, Input{}, kSignature);
        return {reinterpret_cast<const char*>(writer.bytes().data()), writer.bytes().size()};
    }

    /// At any offset in bits. In 60 MB of noise, chance gives one.
    static int sightings(const std::string& wire) {
        constexpr unsigned kBits = 29;
        netcode::BitReader reader(std::as_bytes(std::span(kPacked)));
        const std::uint64_t wanted = reader.bits(kBits);
        std::uint64_t window = 0;
        int count = 0;
        for (const char byte : wire) {
            for (unsigned bit = 0; bit < 8; ++bit) {
                window = window >> 1U | (static_cast<unsigned char>(byte) >> bit & 1U) << (kBits - 1);
                count += window == wanted ? 1 : 0;
            }
        }
        return count;
    }

private:
    static inline const std::string kPacked = packed();

    bool signing_ = false;
};

}  // namespace backstep::testing
