#include "netcode/client/input_assembler.hpp"

#include <backstep/error.hpp>

namespace backstep::netcode {

bool InputAssembler::add(const ServerHeader& header, ByteView body, Tick limit, TickRing<TickInputs>& out) {
    const Run run{header.first_tick, header.first_tick + header.count - 1, header.continues};
    if (body.size() < header.count) return false;
    if (run.last > through_ && run.first <= limit) {
        const bool at_once = !header.fragment && can_decode(run);
        if (!(at_once ? decode(run, body, limit, out) : hold(run, header.fragment, body))) return false;
    }
    decode_held(limit, out);
    return true;
}

bool InputAssembler::hold(const Run& run, const std::optional<ServerHeader::Fragment>& fragment,
                          ByteView body) {
    const auto known = held_.find(run.first);
    if (!fragment) {
        if (known == held_.end() || known->second.run.last < run.last)
            held_[run.first] = {run, {body.begin(), body.end()}};
        return true;
    }
    const std::size_t offset = fragment->index * kFragmentBytes;
    if (body.size() != std::min(kFragmentBytes, fragment->total_bytes - offset) ||
        (known != held_.end() && known->second.bytes.size() != fragment->total_bytes))
        return false;
    if (known == held_.end()) {
        const std::size_t fragments = (fragment->total_bytes + kFragmentBytes - 1) / kFragmentBytes;
        held_[run.first] = {run, Bytes(fragment->total_bytes),
                            static_cast<std::uint32_t>((1ULL << fragments) - 1)};
    }
    Piece& piece = held_.at(run.first);
    std::ranges::copy(body, piece.bytes.data() + offset);
    piece.missing &= ~(1U << fragment->index);
    return true;
}

bool InputAssembler::decode(const Run& run, ByteView bytes, Tick limit, TickRing<TickInputs>& out) {
    const Tick first = std::max(run.first, through_ + 1);
    for (Tick known = run.first; known < first; ++known) {
        const std::size_t* size = sizes_.find(known);
        if (size == nullptr || *size > bytes.size()) return false;
        bytes = bytes.subspan(*size);
    }
    decoded_.clear();
    try {
        TickInputs inputs = !run.continues && first == run.first ? TickInputs() : newest_;
        for (Tick tick = first; tick <= run.last; ++tick) {
            const std::size_t before = bytes.size();
            codec_.take(bytes, inputs);
            if (tick <= limit) decoded_.push_back({inputs, before - bytes.size()});
        }
    } catch (const DecodeError&) {
        return false;
    }
    if (!bytes.empty()) return false;
    if (decoded_.empty()) return true;
    through_ = first - 1;
    for (const Decoded& decoded : decoded_) {
        out.put(++through_) = decoded.inputs;
        sizes_.put(through_) = decoded.bytes;
    }
    newest_ = decoded_.back().inputs;
    return true;
}

void InputAssembler::decode_held(Tick limit, TickRing<TickInputs>& out) {
    for (auto next = held_.begin(); next != held_.end();) {
        const Piece& piece = next->second;
        const bool usable =
            piece.run.last > through_ && through_ < limit && piece.missing == 0 && can_decode(piece.run);
        const bool malformed = usable && !decode(piece.run, piece.bytes, limit, out);
        next = malformed || piece.run.last <= through_ ? held_.erase(next) : std::next(next);
    }
}

HeldTicks InputAssembler::held() const {
    HeldTicks held;
    Tick before = through_;
    for (const auto& [first, piece] : held_) {
        if (piece.missing != 0 || piece.run.last <= before) continue;
        if (piece.run.last - through_ > HeldTicks::kMaxSpan) break;
        if (held.count > 0 && first <= before + 1) {
            held.ranges[held.count - 1].last = piece.run.last;
        } else if (held.count < kMaxHeldRanges) {
            held.ranges[held.count++] = {std::max(first, before + 1), piece.run.last};
        } else {
            break;
        }
        before = piece.run.last;
    }
    return held;
}

}  // namespace backstep::netcode
