#pragma once

#include <set>
#include <stdexcept>

#include "netcode/simulator/correspondence.hpp"
#include "netcode/simulator/truth.hpp"
#include "netcode/simulator/virtual_client.hpp"

namespace backstep::netcode {

/// A virtual client that holds all it reports against the server's truth. Every method that checks throws
/// AuditFailure, and so does the match that it runs in.
class AuditedClient final : public VirtualClient {
public:
    /// Long enough for every press to arrive and act, on any profile.
    static constexpr Micros kSettling = 3 * kSecond;

    struct Counts {
        std::uint64_t compared_ticks = 0;
        std::uint64_t injected = 0;
        std::uint64_t presses = 0;
        std::uint64_t effects = 0;
        std::uint64_t refused_commands = 0;
        std::uint64_t messages = 0;
    };

    AuditedClient(VirtualMatch& match, const Truth& truth, Correspondence& correspondence, Setup setup);

    /// That of its latest match. Empty until it has joined one.
    [[nodiscard]] const std::optional<Welcome>& welcome() const { return welcome_; }
    [[nodiscard]] Micros join_time() const { return join_time_; }
    /// Whether it is in the server's match, and has confirmed all but the last second.
    [[nodiscard]] bool has_caught_up() const;
    [[nodiscard]] const Counts& counts() const { return counts_; }

    void inject_desync();
    /// From then until the server has accepted the repaired state's hashes.
    [[nodiscard]] bool under_repair() const { return repair_deadline_.has_value(); }
    /// Whether a confirmed hash was not the server's. The audit then fails with the client's report of it.
    [[nodiscard]] bool has_strayed() const { return strayed_at_.has_value(); }
    /// While muted its player presses nothing.
    void mute(bool muted);

    /// What the server did with this client.
    void note_true_input(const Input& input);
    void note_event(const ServerEvent& event);

    /// At any time.
    void check_bounds() const;
    /// After kSettling of being muted, on a link without outages.
    void check_settled();

private:
    class PressCounter;
    using PressCounts = std::array<std::uint64_t, 16>;

    static Setup with_counter(Setup setup);
    void require(bool holds, const char* otherwise, Tick tick) const;
    [[nodiscard]] PressCounter& counter();

    void on_joined(const Welcome& welcome) override;
    void on_next_match() override;
    void on_message(GameMessage&& message) override;
    void on_command_outcome(const CommandAnswer& answer) override;
    void on_confirmed_inputs(Tick tick, const TickInputs& inputs) override;
    [[nodiscard]] const Truth::Entry& truth_of(Tick tick) const;
    [[nodiscard]] bool in_servers_match() const;
    void on_confirmed(Tick tick, std::uint64_t hash) override;
    void on_injection(const Injection& injection) override;
    void on_desync(DesyncReport&& report) override;
    void on_step_failure(StepFailure&& failure) override { throw StepError(std::move(failure)); }
    void on_effect(const EffectEvent& event) override;

    VirtualMatch& match_;
    const Truth& truth_;
    Correspondence& correspondence_;
    const Micros started_at_;
    std::optional<Welcome> welcome_;
    Micros join_time_ = 0;
    Counts counts_;

    Tick last_confirmed_ = -1;
    std::optional<Injection> injection_;  ///< Until the client has reported it.
    std::optional<Micros> repair_deadline_;
    std::optional<Tick> strayed_at_;
    PressCounts acted_{};
    std::uint64_t last_effect_ = 0;
    std::set<std::uint64_t> open_effects_;
};

}  // namespace backstep::netcode
