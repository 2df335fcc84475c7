#include "netcode/simulator/audited_client.hpp"

namespace backstep::netcode {
namespace {

constexpr Micros kRepairPatience = 30 * kSecond;
constexpr const char* kStrayed = "its confirmed hash is not the server's";
constexpr Micros kJoinPatience = 60 * kSecond;
constexpr std::size_t kEnetReliableWindowBytes = std::size_t{64} << 10;

}  // namespace

class AuditedClient::PressCounter final : public Controller {
public:
    explicit PressCounter(std::unique_ptr<Controller> player) : player_(std::move(player)) {}

    Input next_input(const GameState& state, PlayerSlot self) override {
        Input input = player_->next_input(state, self);
        if (muted) input.pressed = 0;
        for (std::size_t button = 0; button < made.size(); ++button)
            made[button] += std::uint64_t{input.pressed} >> button & 1;
        return input;
    }
    void add_commands(const GameState& state, PlayerSlot self, std::vector<Payload>& out) override {
        player_->add_commands(state, self, out);
    }

    bool muted = false;
    PressCounts made{};

private:
    std::unique_ptr<Controller> player_;
};

VirtualClient::Setup AuditedClient::with_counter(Setup setup) {
    setup.controller = std::make_unique<PressCounter>(std::move(setup.controller));
    return setup;
}

AuditedClient::AuditedClient(VirtualMatch& match, const Truth& truth, Correspondence& correspondence,
                             Setup setup)
    : VirtualClient(match, with_counter(std::move(setup))),
      match_(match),
      truth_(truth),
      correspondence_(correspondence),
      started_at_(match.now()) {}

AuditedClient::PressCounter& AuditedClient::counter() {
    return static_cast<PressCounter&>(controller());
}

void AuditedClient::require(bool holds, const char* otherwise, Tick tick) const {
    if (holds) return;
    throw AuditFailure("connection " + std::to_string(peer()) + ", tick " + std::to_string(tick) + ": " +
                       otherwise);
}

void AuditedClient::mute(bool muted) {
    counter().muted = muted;
}

void AuditedClient::inject_desync() {
    core().inject_desync();
}

void AuditedClient::on_joined(const Welcome& welcome) {
    if (!welcome_) join_time_ = match_.now() - started_at_;
    welcome_ = welcome;
}

void AuditedClient::on_next_match() {
    last_confirmed_ = -1;
    last_effect_ = 0;
    counter().made = acted_;  // what was still under way is for a match that is over
    injection_.reset();
    if (!strayed_at_) repair_deadline_.reset();
}

bool AuditedClient::in_servers_match() const {
    return core().timeline() != nullptr && welcome_ && welcome_->match == match_.server().status().number;
}

bool AuditedClient::has_caught_up() const {
    return in_servers_match() &&
           core().timeline()->confirmed_tick() > match_.tick() - match_.server().history().spans().second;
}

void AuditedClient::on_message(GameMessage&& message) {
    correspondence_.note_message(match_.tick(), message);
    ++counts_.messages;
}

void AuditedClient::on_command_outcome(const CommandAnswer& answer) {
    correspondence_.note_outcome(match_.tick(), answer);
    counts_.refused_commands += answer.tick ? 0U : 1U;
}

const Truth::Entry& AuditedClient::truth_of(Tick tick) const {
    const Truth::Entry* truth = truth_.find(welcome_.value().match, tick);
    require(truth != nullptr, "it was confirmed far from the server's present", tick);
    return *truth;
}

void AuditedClient::on_confirmed_inputs(Tick tick, const TickInputs& inputs) {
    require(digest_of_news(inputs) == truth_of(tick).news,
            "its step got other commands or events than the server's", tick);
}

void AuditedClient::on_confirmed(Tick tick, std::uint64_t hash) {
    require(tick > last_confirmed_, "it was confirmed out of order", tick);
    last_confirmed_ = tick;
    const std::uint64_t truth = truth_of(tick).hash;
    if (injection_) {
        require(tick != injection_->tick || hash != truth, "an injected desync left the hash unchanged",
                tick);
    } else if (hash == truth) {
        ++counts_.compared_ticks;
    } else if (!strayed_at_) {
        strayed_at_ = tick;
        repair_deadline_ = match_.now() + kRepairPatience;
    }
}

void AuditedClient::on_injection(const Injection& injection) {
    injection_ = injection;
    repair_deadline_ = match_.now() + kRepairPatience;
    ++counts_.injected;
}

void AuditedClient::on_desync(DesyncReport&& report) {
    const Desync& desync = report.desync;
    if (strayed_at_) {
        const std::string what = "connection " + std::to_string(peer()) + ", tick " +
                                 std::to_string(*strayed_at_) + ": " + kStrayed;
        throw DesyncFailure(what, std::move(report));
    }
    require(injection_ && injection_->tick == desync.tick, "it reported a desync that was not injected",
            desync.tick);
    const auto is_the_flip = [&](const FieldDifference& difference) {
        return difference.name.object == injection_->flipped.object &&
               difference.name.field == injection_->flipped.field;
    };
    require(desync.compared_tick != desync.tick || std::ranges::any_of(desync.differences, is_the_flip),
            "its report does not name the flipped field", desync.tick);
    injection_.reset();
}

void AuditedClient::note_event(const ServerEvent& event) {
    if (strayed_at_) return;
    if (event.kind == ServerEvent::Kind::desynced) {
        require(injection_ && injection_->tick == event.tick,
                "the server found a desync that was not injected", event.tick);
    } else if (event.kind == ServerEvent::Kind::repaired) {
        require(!injection_, "the server took it for repaired before it was", event.tick);
        repair_deadline_.reset();
    }
}

void AuditedClient::on_effect(const EffectEvent& event) {
    if (event.status == EffectStatus::predicted) {
        require(event.id > last_effect_, "an effect was announced twice", event.tick);
        open_effects_.insert(last_effect_ = event.id);
        ++counts_.effects;
    } else {
        require(open_effects_.erase(event.id) == 1, "an effect had two outcomes, or no announcement",
                event.tick);
    }
}

void AuditedClient::note_true_input(const Input& input) {
    for (std::size_t button = 0; button < acted_.size(); ++button) {
        if ((input.pressed >> button & 1) == 0) continue;
        require(++acted_[button] <= counter().made[button], "a press acted twice", match_.tick());
        ++counts_.presses;
    }
}

void AuditedClient::check_bounds() const {
    const Tick tick = match_.tick();
    require(core().failure().empty(), core().failure().c_str(), tick);
    require(welcome_ || match_.now() < started_at_ + kJoinPatience, "it cannot join", tick);
    require(match_.now() <= repair_deadline_.value_or(match_.now()),
            strayed_at_ ? kStrayed : "an injected desync was never repaired", strayed_at_.value_or(tick));
    require(core().stats().rejected_packets == 0, "it rejected a packet of the server's", tick);
    require(open_effects_.size() < EffectLedger::kCapacity, "its effects pile up", tick);
    for (const VirtualLink::Traffic* way : {&up(), &down()}) {
        require(way->largest_message_bytes <= kMaxMessageBytes, "a message exceeds a datagram", tick);
        require(way->most_reliable_bytes_under_way <= kEnetReliableWindowBytes, "reliable messages pile up",
                tick);
    }
    if (in_servers_match()) {
        require(core().timeline()->head() <= tick + match_.server().history().spans().max_lead,
                "it runs too far ahead", tick);
    }
}

void AuditedClient::check_settled() {
    const Tick tick = match_.tick();
    require(!strayed_at_, kStrayed, strayed_at_.value_or(tick));
    require(last_confirmed_ >= tick - match_.server().history().spans().max_lead, "it has fallen behind",
            tick);
    require(acted_ == counter().made, "a press never acted", tick);
}

}  // namespace backstep::netcode
