// What a StepProcess and its child say to each other. A request is a series of operations, of which only the
// last has an answer; so copying states costs no round trip.
#pragma once

#include <backstep/archive.hpp>
#include <backstep/asset.hpp>

#include <map>

#include "netcode/protocol/payloads.hpp"
#include "netcode/protocol/protocol.hpp"
#include "runtime/platform/child_process.hpp"

namespace backstep::commands {

/// Set in the child, to the seed of its ForeignMachine.
inline constexpr const char* kChildVariable = "BACKSTEP_STEP_PROCESS";
/// Goes up with each change here, since the child may be another build.
inline constexpr std::uint32_t kStepProtocolVersion = 3;

/// Names a game, a state or a bot in the child. Each operation starts with one.
using Handle = std::uint64_t;

enum class Operation : std::uint8_t {
    hello,
    make_game,
    make_state,
    make_bot,
    load_match,
    drop,
    assign,
    hash,
    save,
    load,
    diff,
    distance,
    inject,
    step,
    next_input,
    list_assets
};

/// A value's own bytes, unchecked: a NaN must get through, to be reported.
template <class T>
void put_raw(Writer& writer, const T& value) {
    writer.write(&value, sizeof value);
}
template <class T>
T take_raw(Reader& reader) {
    T value{};
    reader.read(&value, sizeof value);
    return value;
}

void put_inputs(Writer& writer, const TickInputs& inputs);
TickInputs take_inputs(Reader& reader);

/// The assets that both sides hold. Each crosses once.
class SharedAssets {
public:
    void put(Writer& writer, std::span<const AssetRef> assets);
    void take(Reader& reader, std::vector<AssetRef>& out);

private:
    std::map<AssetId, AssetRef> held_;
};

/// False if the other side has gone.
[[nodiscard]] bool send_frame(const runtime::Pipe& pipe, const netcode::Bytes& frame);
[[nodiscard]] bool receive_frame(const runtime::Pipe& pipe, netcode::Bytes& frame,
                                 std::optional<Micros> patience = {});

}  // namespace backstep::commands
