// Packets of every kind, thrown into a running match: at the server from a stranger and from a player, and at
// a client from its server. An input is a list of deliveries: a byte for the route and the pause after it, a
// byte for the length, and the packet.
#include "netcode/protocol/discovery.hpp"
#include "netcode/protocol/payloads.hpp"
#include "netcode/protocol/snapshot.hpp"
#include "netcode/simulator/virtual_client.hpp"
#include "tally_game.hpp"
#include "targets.hpp"

namespace backstep::fuzz {
namespace {

using namespace netcode;

enum class Route : std::uint8_t {
    stranger_control,
    player_control,
    player_ticks,
    server_control,
    server_ticks,
    discovery,
    reconnect,
    server_chunks
};

constexpr int kTickRate = 15;
constexpr Micros kOpening = 500 * kMillisecond;
constexpr std::size_t kMaxDeliveries = 32;

VirtualClient::Setup player(std::uint64_t seed) {
    return {
        .link = kLan, .game = std::make_unique<TallyGame>(), .controller = std::make_unique<Fidget>(seed, 2)};
}

bool run(ByteView input) {
    const ServerRules rules{.check_command =
                                [](const GameState& /*state*/, const GameCommand& command) {
                                    return describe_fields<Picks>(command.payload).empty() ? "no" : "";
                                },
                            .vote = true};
    VirtualMatch match(1, {.tick_rate = kTickRate, .max_players = 4, .rules = rules, .scenes = {"a", "b"}},
                       std::make_unique<TallyGame>(), *TallyGame().new_state());
    const VirtualClient bystander(match, player(1));
    VirtualClient abused(match, player(2));
    PeerId stranger = match.connect(1, nullptr);
    match.run_for(kOpening);
    static_cast<void>(abused.core().outbox().add_command(1, 0, pack(Picks{{1}})));

    const auto rejections = [&] {
        return match.server().rejected_packets() + abused.core().stats().rejected_packets;
    };
    bool any_accepted = false;
    for (std::size_t count = 0; input.size() >= 2 && count < kMaxDeliveries; ++count) {
        const auto code = std::to_integer<unsigned>(input[0]);
        const ByteView packet =
            input.subspan(2, std::min(std::to_integer<std::size_t>(input[1]), input.size() - 2));
        input = input.subspan(2 + packet.size());
        const std::uint64_t rejected_before = rejections();
        switch (static_cast<Route>(code % 8)) {
            case Route::stranger_control: match.deliver(stranger, Channel::control, packet); break;
            case Route::player_control: match.deliver(abused.peer(), Channel::control, packet); break;
            case Route::player_ticks: match.deliver(abused.peer(), Channel::ticks, packet); break;
            case Route::server_control:
                abused.core().receive(abused.local_time(), Channel::control, packet);
                break;
            case Route::server_ticks:
                abused.core().receive(abused.local_time(), Channel::ticks, packet);
                break;
            case Route::discovery:
                decode_answer(packet);
                QueryResponder().answer(0, 1, packet, {});
                break;
            case Route::reconnect:
                match.disconnect(stranger, DisconnectReason::lost, 0);
                stranger = match.connect(1, nullptr);
                break;
            case Route::server_chunks:
                abused.core().receive(abused.local_time(), Channel::chunks, packet);
                break;
        }
        any_accepted = any_accepted || rejections() == rejected_before;
        match.run_for(code / 8 % 4 * kSecond / kTickRate);
    }
    match.run_for(kOpening);

    const PlayerStats unharmed = bystander.on_server().value();
    BACKSTEP_ASSERT(unharmed.desyncs == 0 && unharmed.late_inputs == 0 && unharmed.snapshots_sent == 1);
    BACKSTEP_ASSERT(bystander.core().timeline()->confirmed_tick() >= match.tick() - 2);
    return any_accepted;
}

Bytes deliveries(std::initializer_list<std::pair<Route, Bytes>> list) {
    Bytes input;
    for (const auto& [route, packet] : list) {
        input.push_back(static_cast<std::byte>(route));
        input.push_back(static_cast<std::byte>(packet.size()));
        input.insert(input.end(), packet.begin(), packet.end());
    }
    return input;
}

Bytes tick_packet(const ClientHeader& header, const Input& input) {
    BitWriter writer;
    write(writer, header);
    InputCodec(TallyGame().held_bytes).write(writer, {}, input);
    return {writer.bytes().begin(), writer.bytes().end()};
}

Bytes tick_packet(const ServerHeader& header, const TickInputs& inputs) {
    BitWriter writer;
    write(writer, header);
    Bytes packet(writer.bytes().begin(), writer.bytes().end());
    InputCodec(TallyGame().held_bytes).put(packet, {}, inputs);
    return packet;
}

/// Commands, messages, couch players, fragments and the next match.
std::vector<Bytes> seeds_around_the_simulation(Tick now) {
    const Payload picks = pack(Picks{{1, 2}});
    TickInputs inputs{.events = {{.slot = 2, .name = "x", .data = picks}}, .commands = {{2, 1, picks}}};
    inputs.set(2, {});
    const ServerHeader next{.tick = now + 1, .first_tick = now + 1, .count = 1};
    const ServerHeader after_gap{.tick = now + 3, .first_tick = now + 3, .count = 1, .continues = true};
    ServerHeader fragment = next;
    fragment.fragment = {1, kFragmentBytes + 1};
    return {
        deliveries({{Route::stranger_control,
                     encode(Hello{.game = TallyGame().identity(), .data = picks, .companions = 1})},
                    {Route::stranger_control, encode(CompanionHello{"y", picks})}}),
        deliveries({{Route::player_control, encode(CommandPart{1, 0, 1, now, picks, false})},
                    {Route::player_control, encode(CommandPart{1, 0, 1, now, picks})},
                    {Route::player_control, encode(Post{Slots{{3}}, chat_payload("hi")})},
                    {Route::player_control, encode(ClientMessage(MailReceipt{1}))},
                    {Route::player_control, encode(Wish{1, true, 1})}}),
        deliveries({{Route::server_ticks, tick_packet(after_gap, {})},
                    {Route::server_ticks, tick_packet(fragment, {})},
                    {Route::server_ticks, tick_packet(next, inputs)},
                    {Route::server_control, encode(CommandAnswer{1, now + 2})},
                    {Route::server_control, encode(GameMessage{.name = "x", .payload = picks})},
                    {Route::server_control, encode(SceneNames{{"a"}})},
                    {Route::server_control, encode(MatchStatus{.number = 1, .result = "x", .votes = {1}})},
                    {Route::server_control, encode(Welcome{.tick_rate = 15, .slot = 1, .match = 2})}})};
}

std::vector<Bytes> seeds() {
    constexpr Tick kNow = kOpening * kTickRate / kSecond;
    const Input press{.held = {1, 2, 3}, .pressed = 1};
    TickInputs inputs;
    inputs.set(1, press);
    Bytes raw;
    const std::unique_ptr<GameState> state = TallyGame().new_state();
    state->save(raw);
    const Bytes compressed = compress(raw);
    const auto snapshot = [&](std::optional<Tick> bad_tick) {
        return deliveries(
            {{Route::server_control,
              encode(SnapshotBegin{2, kNow, state->hash(), bad_tick, static_cast<std::uint32_t>(raw.size()),
                                   static_cast<std::uint32_t>(compressed.size())})},
             {Route::server_chunks, encode(SnapshotChunk{2, 0, compressed})}});
    };
    const AssetRef asset = Asset::make(AssetKind::data, Bytes(9));
    const Bytes packed = compress(asset->bytes());
    Bytes download = deliveries(
        {{Route::server_control, encode(AssetOffer{{{asset->id(), digest({asset->bytes()}),
                                                     static_cast<std::uint32_t>(asset->bytes().size()),
                                                     static_cast<std::uint32_t>(packed.size())}}})}});
    for (const Bytes& more :
         {snapshot(std::nullopt), deliveries({{Route::server_chunks, encode(SnapshotChunk{2, 1, packed})},
                                              {Route::player_control, encode(AssetRequest{1, {1}})}})})
        download.insert(download.end(), more.begin(), more.end());
    const ClientHeader lie{.sequence = 99,
                           .rtt_ms = 5,
                           .received_through = kNow,
                           .epoch = 1,
                           .adopted = true,
                           .confirmed_tick = kNow,
                           .first_tick = kNow + 3,
                           .count = 1};
    const ServerHeader news{.tick = kNow + 1,
                            .arrival = Arrival{3, 1, 1000},
                            .input_ack = kNow,
                            .epoch = 1,
                            .verified_tick = kNow,
                            .standing = Standing{},
                            .first_tick = kNow + 1,
                            .count = 1};
    std::vector<Bytes> all{
        deliveries({{Route::stranger_control,
                     encode(Hello{.game = TallyGame().identity(), .name = "x", .token = Token{1}})},
                    {Route::reconnect, {}},
                    {Route::stranger_control, encode(HashList{kNow - 1, {1}})}}),
        deliveries({{Route::player_ticks, tick_packet(lie, press)},
                    {Route::player_control, encode(HashList{kNow - 1, {1}})},
                    {Route::player_control, encode(Finding{kNow - 1, {"ball", "x"}})}}),
        deliveries({{Route::server_ticks, tick_packet(news, inputs)},
                    {Route::server_control, encode(HashRequest{3, 2})},
                    {Route::server_control, encode(RosterUpdate{{{1, "x"}}})},
                    {Route::server_control, encode(Welcome{.tick_rate = 60})}}),
        snapshot(std::nullopt),
        snapshot(kNow - 1),
        deliveries({{Route::server_control, encode(SnapshotOutline{kNow, true, 20'000, {1, 2}})}}),
        download,
        deliveries(
            {{Route::discovery, QueryResponder().answer(0, 1, encode_query(1), {.name = "x"}).value()}}),
    };
    std::ranges::move(seeds_around_the_simulation(kNow), std::back_inserter(all));
    return all;
}

}  // namespace

const Target kMessages{"messages", run, seeds};

}  // namespace backstep::fuzz
