#include "commands/isolation/step_protocol.hpp"

#include "netcode/protocol/input_codec.hpp"

namespace backstep::commands {
namespace {

bool receive_all(const runtime::Pipe& pipe, std::span<std::byte> out, std::optional<Micros> patience) {
    while (!out.empty()) {
        const std::size_t got = pipe.receive(out, patience);
        if (got == 0) return false;
        out = out.subspan(got);
    }
    return true;
}

}  // namespace

void put_inputs(Writer& writer, const TickInputs& inputs) {
    netcode::Bytes coded;
    netcode::InputCodec(kMaxHeldBytes).put(coded, {}, inputs);
    writer(coded);
}

TickInputs take_inputs(Reader& reader) {
    netcode::Bytes coded;
    reader(coded);
    netcode::ByteView bytes = coded;
    TickInputs inputs;
    netcode::InputCodec(kMaxHeldBytes).take(bytes, inputs);
    return inputs;
}

void SharedAssets::put(Writer& writer, std::span<const AssetRef> assets) {
    for (const AssetRef& asset : with_needs(assets)) {
        if (held_.try_emplace(asset->id(), asset).second)
            writer(true, netcode::Bytes(asset->bytes().begin(), asset->bytes().end()));
    }
    writer(false, static_cast<std::uint32_t>(assets.size()));
    for (const AssetRef& asset : assets) writer(asset->id());
}

void SharedAssets::take(Reader& reader, std::vector<AssetRef>& out) {
    while (take_raw<bool>(reader)) {
        netcode::Bytes bytes;
        reader(bytes);
        const AssetRef asset = Asset::from_bytes(std::move(bytes));
        held_[asset->id()] = asset;
    }
    for (std::size_t left = reader.read_count(sizeof(AssetId)); left > 0; --left)
        out.push_back(Asset::require(take_raw<AssetId>(reader)));
}

bool send_frame(const runtime::Pipe& pipe, const netcode::Bytes& frame) {
    netcode::Bytes whole;
    Writer{whole}(frame);
    return pipe.send(whole);
}

bool receive_frame(const runtime::Pipe& pipe, netcode::Bytes& frame, std::optional<Micros> patience) {
    std::uint32_t size = 0;
    if (!receive_all(pipe, std::as_writable_bytes(std::span(&size, 1)), patience)) return false;
    frame.resize(size);
    return receive_all(pipe, frame, patience);
}

}  // namespace backstep::commands
