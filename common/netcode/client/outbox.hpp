#pragma once

#include "netcode/client/host.hpp"
#include "netcode/protocol/mail_queue.hpp"

namespace backstep::netcode {

/// What a client has yet to get across: its commands until their outcome, and its messages. It outlasts
/// connections, so a command is neither lost nor doubled by a rejoin.
class Outbox {
public:
    static constexpr std::size_t kMaxWaitingMail = 64;
    static constexpr const char* kFull = "too many commands are under way";
    /// A Controller's commands are numbered from here, and all others below.
    static constexpr std::uint32_t kFirstOwnNumber = 1U << 31;

    /// `run` tells this client's numbers from those of an earlier one in the same seat.
    explicit Outbox(std::uint32_t run = 0) : run_(run) {}
    [[nodiscard]] std::uint32_t run() const { return run_; }

    /// For the tick of the next input. False if kMaxOpenCommands await their outcome.
    [[nodiscard]] bool add_command(std::uint32_t number, std::size_t local, Payload payload);
    [[nodiscard]] std::uint32_t next_own_number() { return kFirstOwnNumber | ++own_numbers_; }
    /// False if kMaxWaitingMail wait.
    [[nodiscard]] bool add_post(const Post& post) {
        return mail_.push(std::make_shared<const Bytes>(encode(post)));
    }
    [[nodiscard]] std::size_t waiting_mail() const { return mail_.waiting(); }

    // The rest is for ClientCore.

    /// A connection has been let in. With the same seat, what had no answer is sent again; else it is given
    /// up.
    void reconnected(bool same_seat, ClientHost& host);
    void enter_match(MatchNumber match) { match_ = match; }
    /// The commands that have no tick get this one.
    void schedule(Tick tick);
    void flush(ClientHost& host);
    /// False if it answers nothing.
    [[nodiscard]] bool receive(const CommandAnswer& answer, ClientHost& host);
    [[nodiscard]] bool receive(const MailReceipt& receipt) { return mail_.acknowledge(receipt.count); }

    /// The authoritative inputs of `tick` have come. They may be quicker than an answer, or slower.
    void note_true_inputs(Tick tick, const TickInputs& inputs, std::span<const PlayerSlot> locals);
    /// Adds those that we expect on `tick`. One that is late is expected on `first_open`, the first tick
    /// whose inputs are not known.
    void predict(Tick tick, Tick first_open, std::span<const PlayerSlot> locals, TickInputs& guess) const;

private:
    struct Entry {
        CommandPart command;
        bool scheduled = false;
        bool sent = false;
        bool stamped = false;  ///< The command's tick is the server's.
        bool answered = false;
    };

    std::uint32_t run_;
    std::uint32_t own_numbers_ = 0;
    MatchNumber match_ = 0;
    std::deque<Entry> commands_;
    MailQueue mail_{kMaxWaitingMail};
};

}  // namespace backstep::netcode
