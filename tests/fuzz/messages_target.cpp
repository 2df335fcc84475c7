// Packets of every kind, thrown into a running match: at the server from a stranger and from a player, and at
// a client from its server. An input is a list of deliveries: a byte for the route and the pause after it, a
// byte for the length, and the packet.
#include "netcode/protocol/discovery.hpp"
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
    VirtualMatch match(1, {.tick_rate = kTickRate, .max_players = 4}, std::make_unique<TallyGame>(),
                       *TallyGame().new_state());
    const VirtualClient bystander(match, player(1));
    VirtualClient abused(match, player(2));
    PeerId stranger = match.connect(1, nullptr);
    match.run_for(kOpening);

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

template <class Header, class Inputs>
Bytes tick_packet(const Header& header, const Inputs& inputs) {
    BitWriter writer;
    write(writer, header);
    InputCodec(TallyGame().held_bytes).write(writer, Inputs{}, inputs);
    return {writer.bytes().begin(), writer.bytes().end()};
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
    return {
        deliveries({{Route::stranger_control,
                     encode(Hello{.game = TallyGame().identity(), .name = "x", .token = Token{1}})},
                    {Route::reconnect, {}},
                    {Route::stranger_control, encode(HashList{kNow - 1, {1}})}}),
        deliveries({{Route::player_ticks, tick_packet(lie, press)},
                    {Route::player_control, encode(HashList{kNow - 1, {1}})}}),
        deliveries({{Route::server_ticks, tick_packet(news, inputs)},
                    {Route::server_control, encode(HashRequest{3, 2})},
                    {Route::server_control, encode(RosterEntry{1, "x"})},
                    {Route::server_control, encode(Welcome{.tick_rate = 60})}}),
        snapshot(std::nullopt),
        snapshot(kNow - 1),
        download,
        deliveries(
            {{Route::discovery, QueryResponder().answer(0, 1, encode_query(1), {.name = "x"}).value()}}),
    };
}

}  // namespace

const Target kMessages{"messages", run, seeds};

}  // namespace backstep::fuzz
