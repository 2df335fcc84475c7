#include "netcode/desync_report.hpp"

#include "base/archive.hpp"
#include "netcode/snapshot.hpp"
#include "netcode/text.hpp"

namespace backstep::netcode {
namespace {

constexpr std::uint64_t kMagic = 0x434E595345445342;  // "BSDESYNC"
constexpr std::uint32_t kFormatVersion = 1;
constexpr std::size_t kHeaderBytes = 16;
static_assert(kMaxReportBytes > 3 * kMaxSnapshotBytes);
constexpr std::size_t kMaxFieldNameBytes = 200;

/// The number is stored as bits, because it may be the very NaN that is being reported.
void write_value(Writer& writer, const FieldValue& value) {
    writer(static_cast<std::uint8_t>(value.kind), std::bit_cast<std::uint64_t>(value.number), value.bits);
}

FieldValue read_value(Reader& reader) {
    std::uint8_t kind = 0;
    std::uint64_t number = 0;
    std::uint64_t bits = 0;
    reader(kind, number, bits);
    Reader::require(kind <= static_cast<std::uint8_t>(FieldValue::Kind::float64),
                    "a value has an unknown type");
    return {static_cast<FieldValue::Kind>(kind), std::bit_cast<double>(number), bits};
}

std::string read_name(Reader& reader) {
    std::string name;
    reader(name);
    return clean_text(name, kMaxFieldNameBytes);
}

template <class Archive, class Report>
void exchange_fixed_part(Archive& archive, Report& report) {
    archive(report.game.name, report.game.revision, report.game.held_bytes);
    archive(report.desync.tick, report.desync.compared_tick, report.desync.repair_time,
            report.desync.snapshot_bytes);
    archive(report.inputs.present);
    for_each_slot(report.inputs.present, [&](PlayerSlot slot) {
        for (auto& byte : report.inputs.players[slot].held) archive(byte);
        archive(report.inputs.players[slot].pressed);
    });
    archive(report.agreed_state, report.client_state, report.server_state);
}

}  // namespace

Bytes encode(const DesyncReport& report) {
    Bytes body;
    Writer writer(body);
    exchange_fixed_part(writer, report);
    writer(static_cast<std::uint32_t>(report.desync.differences.size()));
    for (const FieldDifference& difference : report.desync.differences) {
        writer(difference.name.object, difference.name.field);
        write_value(writer, difference.ours);
        write_value(writer, difference.theirs);
    }

    Bytes file;
    Writer{file}(kMagic, kFormatVersion, static_cast<std::uint32_t>(body.size()));
    const Bytes compressed = compress(body);
    file.insert(file.end(), compressed.begin(), compressed.end());
    return file;
}

DesyncReport decode_desync_report(ByteView file) {
    std::uint64_t magic = 0;
    std::uint32_t version = 0;
    std::uint32_t body_bytes = 0;
    if (file.size() >= kHeaderBytes) Reader{file}(magic, version, body_bytes);
    Reader::require(magic == kMagic, "it is not a desync report");
    Reader::require(version == kFormatVersion, "it was written by a newer release");
    Reader::require(body_bytes <= kMaxReportBytes, "its size is damaged");

    const Bytes body = decompress(file.subspan(kHeaderBytes), body_bytes);
    Reader reader(body);
    DesyncReport report;
    exchange_fixed_part(reader, report);
    report.game.name = clean_name(report.game.name);
    const std::size_t differences = reader.read_count(1);
    Reader::require(differences <= kMaxDifferences, "it lists too many differences");
    for (std::size_t i = 0; i < differences; ++i) {
        report.desync.differences.push_back(
            {{read_name(reader), read_name(reader)}, read_value(reader), read_value(reader)});
    }
    reader.expect_end();
    return report;
}

Rerun rerun(const DesyncReport& report, Game& game) {
    const GameIdentity ours = game.identity();
    if (ours.name != report.game.name || ours.revision != report.game.revision)
        return Rerun::other_simulation;
    if (report.agreed_state.empty()) return Rerun::no_agreed_state;

    const std::unique_ptr<GameState> state = game.new_state();
    state->load(report.agreed_state);
    std::vector<Effect> effects;
    game.step(*state, report.inputs, effects);
    Bytes result;
    state->save(result);
    if (result == report.server_state) return Rerun::gives_server;
    return result == report.client_state ? Rerun::gives_client : Rerun::gives_neither;
}

}  // namespace backstep::netcode
