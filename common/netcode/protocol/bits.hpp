// Bit streams for the packets that are sent on every tick, least significant bit first.
#pragma once

#include <algorithm>
#include <array>

#include "base/assert.hpp"
#include "netcode/protocol/protocol.hpp"

namespace backstep::netcode {

inline constexpr std::size_t kMaxMessageBits = kMaxMessageBytes * 8;

/// Builds one message, or one tick's inputs. The caller makes sure that it fits.
class BitWriter {
public:
    static constexpr std::size_t kCapacityBytes = 6 << 10;

    void bits(std::uint64_t value, std::size_t count) {
        BACKSTEP_ASSERT(size_ + count <= 8 * kCapacityBytes);
        while (count > 0) {
            const std::size_t used = size_ % 8;
            const std::size_t take = std::min(count, 8 - used);
            if (used == 0) buffer_[size_ / 8] = {};
            buffer_[size_ / 8] |= static_cast<std::byte>((value & ((1U << take) - 1)) << used);
            value >>= take;
            size_ += take;
            count -= take;
        }
    }
    /// Returns `value`, so that optional parts read as `if (writer.flag(x)) ...`.
    bool flag(bool value) {
        bits(value ? 1 : 0, 1);
        return value;
    }
    /// Groups of four bits, each followed by a flag that says whether another follows.
    void varint(std::uint32_t value) {
        do {
            bits(value, 4);
            value >>= 4;
        } while (flag(value != 0));
    }
    /// Saturates at 30 bits, far outside every window in which a tick is accepted.
    void signed_varint(std::int64_t value) {
        value = std::clamp<std::int64_t>(value, -(1 << 30), 1 << 30);
        varint(static_cast<std::uint32_t>(value < 0 ? -2 * value - 1 : 2 * value));
    }
    /// The low 32 bits; the reader knows the rest.
    void tick(Tick value) { bits(static_cast<std::uint64_t>(value), 32); }
    /// They start at the next whole byte.
    void append(ByteView more) {
        const std::size_t start = bytes().size();
        BACKSTEP_ASSERT(start + more.size() <= kCapacityBytes);
        std::copy_n(more.data(), more.size(), buffer_.data() + start);  // ranges::copy goes byte by byte
        size_ = 8 * (start + more.size());
    }

    [[nodiscard]] std::size_t size_bits() const { return size_; }
    [[nodiscard]] ByteView bytes() const { return std::span(buffer_).first((size_ + 7) / 8); }

private:
    std::array<std::byte, kCapacityBytes> buffer_;  ///< A byte is cleared when it is reached.
    std::size_t size_ = 0;
};

/// Reads untrusted bytes. After a fault it gives zeros, so a decoder checks once, with `finished`.
class BitReader {
public:
    explicit BitReader(ByteView bytes) : bytes_(bytes) {}

    std::uint64_t bits(std::size_t count) {
        require(count <= bits_left());
        if (failed_) return 0;
        std::uint64_t value = 0;
        for (std::size_t done = 0; done < count;) {
            const std::size_t used = position_ % 8;
            const std::size_t take = std::min(count - done, 8 - used);
            const auto byte = std::to_integer<std::uint64_t>(bytes_[position_ / 8]);
            value |= (byte >> used & ((1U << take) - 1)) << done;
            position_ += take;
            done += take;
        }
        return value;
    }
    bool flag() { return bits(1) != 0; }
    std::uint32_t varint() {
        std::uint32_t value = 0;
        for (int shift = 0; shift < 32; shift += 4) {
            value |= static_cast<std::uint32_t>(bits(4)) << shift;
            if (!flag()) return value;
        }
        failed_ = true;
        return 0;
    }
    std::int64_t signed_varint() {
        const std::int64_t folded = varint();
        return folded % 2 == 0 ? folded / 2 : -(folded + 1) / 2;
    }
    /// The tick with these low 32 bits that is closest to `nearby`.
    Tick tick(Tick nearby) {
        return nearby + static_cast<std::int32_t>(bits(32) - static_cast<std::uint64_t>(nearby));
    }

    void require(bool holds) { failed_ = failed_ || !holds; }
    [[nodiscard]] bool failed() const { return failed_; }
    /// Counting one that is partly read.
    [[nodiscard]] std::size_t bytes_read() const { return (position_ + 7) / 8; }
    /// True if nothing went wrong, and only the last byte's zero padding was left.
    [[nodiscard]] bool finished() { return bits_left() < 8 && bits(bits_left()) == 0 && !failed_; }

private:
    [[nodiscard]] std::size_t bits_left() const { return bytes_.size() * 8 - position_; }

    ByteView bytes_;
    std::size_t position_ = 0;
    bool failed_ = false;
};

}  // namespace backstep::netcode
