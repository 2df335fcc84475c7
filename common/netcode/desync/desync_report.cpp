#include "netcode/desync/desync_report.hpp"

#include <backstep/archive.hpp>

#include "netcode/protocol/input_codec.hpp"
#include "netcode/protocol/snapshot.hpp"
#include "netcode/protocol/text.hpp"

namespace backstep::netcode {
namespace {

constexpr std::uint64_t kMagic = 0x434E595345445342;  // "BSDESYNC"
constexpr std::size_t kHeaderBytes = 16;
static_assert(kMaxReportBytes > 4 * kMaxSnapshotBytes);
/// At best four bytes stand for a block of 128 KiB, so a short file cannot claim much memory.
constexpr std::size_t kBestZstdRatio = 32768;

static_assert(kMaxHeldBytes == 14 && kMaxPlayers >= 64 && kMaxDifferences >= 256 && kMaxLaterInputs >= 2400 &&
                  static_cast<int>(FieldValue::Kind::integer) == 0 &&
                  static_cast<int>(FieldValue::Kind::float32) == 1 &&
                  static_cast<int>(FieldValue::Kind::float64) == 2,
              "Reports of format 1 must still open");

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

void write_differences(Writer& writer, const std::vector<FieldDifference>& differences) {
    writer(static_cast<std::uint32_t>(differences.size()));
    for (const FieldDifference& difference : differences) {
        writer(difference.name.object, difference.name.field);
        write_value(writer, difference.ours);
        write_value(writer, difference.theirs);
    }
}

std::vector<FieldDifference> read_differences(Reader& reader) {
    const std::size_t count = reader.read_count(1);
    Reader::require(count <= kMaxDifferences, "it lists too many differences");
    std::vector<FieldDifference> differences(count);
    for (FieldDifference& difference : differences) {
        difference.name.object = read_text(reader, kMaxFieldNameBytes);
        difference.name.field = read_text(reader, kMaxFieldNameBytes);
        difference.ours = read_value(reader);
        difference.theirs = read_value(reader);
    }
    return differences;
}

void write_inputs(Writer& writer, std::span<const TickInputs> ticks) {
    Bytes coded;
    TickInputs before;
    for (const TickInputs& inputs : ticks)
        InputCodec(kMaxHeldBytes).put(coded, std::exchange(before, inputs), inputs);
    writer(coded);
}

std::vector<TickInputs> read_inputs(Reader& reader) {
    Bytes coded;
    reader(coded);
    std::vector<TickInputs> ticks;
    TickInputs inputs;
    for (ByteView left = coded; !left.empty(); ticks.push_back(inputs)) {
        Reader::require(ticks.size() < kMaxLaterInputs, "it lists too many inputs");
        InputCodec(kMaxHeldBytes).take(left, inputs);
    }
    return ticks;
}

TickInputs read_format1_tick(Reader& reader) {
    TickInputs inputs;
    reader(inputs.present.words[0]);
    for_each_slot(inputs.present, [&](PlayerSlot slot) { reader(inputs.players[slot]); });
    return inputs;
}

std::vector<TickInputs> read_format1_inputs(Reader& reader) {
    const std::size_t count = reader.read_count(sizeof(std::uint64_t));
    Reader::require(count <= kMaxLaterInputs, "it lists too many inputs");
    std::vector<TickInputs> ticks(count);
    for (TickInputs& inputs : ticks) inputs = read_format1_tick(reader);
    return ticks;
}

void write_hash(Writer& writer, const std::optional<std::uint64_t>& hash) {
    writer(hash.has_value(), hash.value_or(0));
}

std::optional<std::uint64_t> read_hash(Reader& reader) {
    bool known = false;
    std::uint64_t hash = 0;
    reader(known, hash);
    return known ? std::optional(hash) : std::nullopt;
}

template <class Archive, class Report>
void exchange_head(Archive& archive, Report& report) {
    archive(report.game.name, report.game.revision, report.game.held_bytes);
    archive(report.desync.tick, report.desync.compared_tick, report.desync.repair_time,
            report.desync.snapshot_bytes);
}

constexpr std::array kLaterHashes{&DesyncReport::stepped_hash, &DesyncReport::confirmed_hash,
                                  &DesyncReport::server_hash, &DesyncReport::server_agreed};

DesyncReport read_body(Reader& reader, std::uint32_t version) {
    DesyncReport report;
    exchange_head(reader, report);
    report.game.name = clean_name(report.game.name);
    Reader::require(is_tick(report.desync.tick) && is_tick(report.desync.compared_tick),
                    "a tick is out of range");
    const std::vector<TickInputs> bad =
        version == 1 ? std::vector{read_format1_tick(reader)} : read_inputs(reader);
    Reader::require(bad.size() == 1, "it lacks the bad tick's inputs");
    report.inputs = bad.front();
    reader(report.agreed_state, report.client_state, report.server_state);
    report.desync.differences = read_differences(reader);
    report.client_build = read_text(reader, kMaxBuildBytes);
    report.server_build = read_text(reader, kMaxBuildBytes);
    report.agreed_hash = read_hash(reader);
    report.client_reruns.resize(reader.read_count(sizeof(std::uint64_t)));
    for (std::uint64_t& result : report.client_reruns) reader(result);
    reader(report.first_client_state);
    report.later_inputs = version == 1 ? read_format1_inputs(reader) : read_inputs(reader);
    if (version == 1) return report;

    for (const auto hash : kLaterHashes) report.*hash = read_hash(reader);
    report.desync.first_differences = read_differences(reader);
    const std::size_t names = reader.read_count(1);
    Reader::require(names <= kMaxPlayers, "it lists too many players");
    for (std::string& name : std::span(report.roster).first(names)) name = read_text(reader, kMaxNameBytes);
    reader(report.client_program, report.client_run);
    for (std::size_t left = reader.read_count(sizeof(AssetId)); left > 0; --left) {
        ReportAsset& asset = report.assets.emplace_back();
        reader(asset.id, asset.bytes);
    }
    return report;
}

}  // namespace

Bytes report_body(const DesyncReport& report) {
    Bytes body;
    Writer writer(body);
    exchange_head(writer, report);
    write_inputs(writer, {&report.inputs, 1});
    writer(report.agreed_state, report.client_state, report.server_state);
    write_differences(writer, report.desync.differences);
    writer(report.client_build, report.server_build);
    write_hash(writer, report.agreed_hash);
    writer(static_cast<std::uint32_t>(report.client_reruns.size()));
    for (const std::uint64_t result : report.client_reruns) writer(result);
    writer(report.first_client_state);
    write_inputs(writer, report.later_inputs);
    for (const auto hash : kLaterHashes) write_hash(writer, report.*hash);
    write_differences(writer, report.desync.first_differences);
    writer(static_cast<std::uint32_t>(report.roster.size()));
    for (const std::string& name : report.roster) writer(name);
    writer(report.client_program, report.client_run, static_cast<std::uint32_t>(report.assets.size()));
    for (const ReportAsset& asset : report.assets) writer(asset.id, asset.bytes);
    return body;
}

Bytes seal_report(ByteView body) {
    Bytes file;
    Writer{file}(kMagic, kReportVersion, static_cast<std::uint32_t>(body.size()));
    const Bytes compressed = compress(body);
    file.insert(file.end(), compressed.begin(), compressed.end());
    return file;
}

DesyncReport decode_desync_report(ByteView file) {
    std::uint64_t magic = 0;
    std::uint32_t version = 0;
    std::uint32_t body_bytes = 0;
    if (file.size() >= kHeaderBytes) Reader{file}(magic, version, body_bytes);
    Reader::require(magic == kMagic && version != 0, "it is not a desync report");
    if (version > kReportVersion)
        throw DecodeError("it has format " + std::to_string(version) + ", which needs a newer release");
    Reader::require(body_bytes <= std::min(kMaxReportBytes, file.size() * kBestZstdRatio),
                    "its size is damaged");

    const Bytes body = decompress(file.subspan(kHeaderBytes), body_bytes);
    Reader reader(body);
    DesyncReport report = read_body(reader, version);
    reader.expect_end();
    return report;
}

std::uint64_t fingerprint(const GameState& state) {
    Bytes bytes;
    state.save(bytes);
    return hash_bytes(bytes);
}

}  // namespace backstep::netcode
