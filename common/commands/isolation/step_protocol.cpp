#include "commands/isolation/step_protocol.hpp"

#include <sys/socket.h>

#include <cerrno>

#include "netcode/protocol/input_codec.hpp"

namespace backstep::commands {
namespace {

bool receive_all(int socket, std::span<std::byte> out) {
    while (!out.empty()) {
        const ssize_t got = recv(socket, out.data(), out.size(), 0);
        if (got == 0 || (got < 0 && errno != EINTR)) return false;
        if (got > 0) out = out.subspan(static_cast<std::size_t>(got));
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

bool send_frame(int socket, const netcode::Bytes& frame) {
    netcode::Bytes whole;
    Writer{whole}(frame);
    for (netcode::ByteView left = whole; !left.empty();) {
        const ssize_t sent = send(socket, left.data(), left.size(), MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR) return false;
        if (sent > 0) left = left.subspan(static_cast<std::size_t>(sent));
    }
    return true;
}

bool receive_frame(int socket, netcode::Bytes& frame) {
    std::uint32_t size = 0;
    if (!receive_all(socket, std::as_writable_bytes(std::span(&size, 1)))) return false;
    frame.resize(size);
    return receive_all(socket, frame);
}

}  // namespace backstep::commands
