#pragma once

#include "netcode/client/input_assembler.hpp"
#include "netcode/client/outbox.hpp"

namespace backstep::netcode {

/// What a client knows of the inputs: the authoritative ones from the server, its own, and a guess for the
/// rest.
class InputLog {
public:
    /// One for each of the client's players.
    using OwnInputs = std::array<Input, kMaxLocalPlayers>;

    /// The authoritative inputs start after `start_tick`.
    InputLog(const Spans& spans, std::size_t held_bytes, std::vector<PlayerSlot> locals, Tick start_tick,
             Outbox& outbox);

    [[nodiscard]] std::span<const PlayerSlot> locals() const { return locals_; }

    /// Takes the rest of a server packet. False if it is malformed, and then nothing changes. Ticks further
    /// past `confirmed_tick` than the history is long are dropped, and so stay unacknowledged.
    [[nodiscard]] bool read_true_inputs(const ServerHeader& header, ByteView body, Tick confirmed_tick);
    /// A snapshot has replaced everything up to `tick`.
    void restart_after(Tick tick);
    [[nodiscard]] const TickInputs* true_inputs(Tick tick) const { return true_.find(tick); }
    /// There is no gap in the authoritative inputs up to here.
    [[nodiscard]] Tick received_through() const { return received_through_; }

    /// `tick` is newer than every earlier one. Ticks in between repeat the held controls.
    void add_own(Tick tick, OwnInputs inputs);
    void acknowledge_own(Tick tick);
    /// A later input could push an unacknowledged press out of the packet, so it has to wait.
    [[nodiscard]] Tick last_addable_tick() const;
    /// Completes and writes `header`, then the unacknowledged inputs. If they do not fit, the oldest have
    /// their presses only.
    void write_own(BitWriter& writer, ClientHeader header) const;

    /// The best knowledge of `tick`: its authoritative inputs, or else our own inputs and commands, with
    /// everyone else holding on to what they held in `previous`.
    [[nodiscard]] TickInputs best_guess(Tick tick, const TickInputs& previous) const;

private:
    /// The first and the last of our ticks that a packet carries.
    [[nodiscard]] std::pair<Tick, Tick> open_ticks() const;
    [[nodiscard]] Tick presses_in(Tick tick) const;

    Spans spans_;
    InputCodec codec_;
    std::vector<PlayerSlot> locals_;
    Outbox& outbox_;
    InputAssembler assembler_;
    TickRing<TickInputs> true_;
    Tick received_through_;

    TickRing<OwnInputs> own_;
    std::optional<Tick> own_newest_;
    Tick own_acknowledged_ = 0;
};

}  // namespace backstep::netcode
