#include "netcode/protocol/pages.hpp"

#include <backstep/archive.hpp>

#include <algorithm>
#include <bit>
#include <unordered_map>

namespace backstep::netcode {
namespace {

constexpr std::size_t kLeastPageBytes = 256;
constexpr std::size_t kUsualMostPages = 16'384;
constexpr std::size_t kUsualSections = kMaxSections / 2;

/// A patch is a row of these, each with a 32-bit number: of a section, of a listed page, or of bytes that
/// follow.
enum class Piece : std::uint8_t { section, page, bytes };

struct Page {
    ByteView bytes;
    std::uint64_t hash;
};

struct Section {
    ByteView bytes;
    std::vector<Page> pages{};
    std::uint64_t hash = 0;
};

/// From half of `usual`, which is a power of two, to twice it.
std::size_t first_page_bytes(ByteView bytes, std::size_t usual) {
    const int shift = 65 - std::countr_zero(usual);
    const std::size_t most = std::min(bytes.size(), 2 * usual);
    for (std::size_t end = usual / 2; end < most; ++end) {
        std::uint64_t window = 0;
        std::memcpy(&window, &bytes[end - sizeof window], sizeof window);
        if (window * 0x9E3779B97F4A7C15 >> shift == 0) return end;
    }
    return most;
}

/// The sizes follow from that of the server's bytes, so that both sides cut alike.
std::vector<Section> cut(ByteView bytes, std::size_t server_bytes) {
    const std::size_t page_bytes = std::max(kLeastPageBytes, std::bit_ceil(server_bytes / kUsualMostPages));
    const std::size_t least_pages = std::bit_ceil(server_bytes / page_bytes / kUsualSections / 2);
    std::vector<Section> sections;
    for (bool ended = true; !bytes.empty();) {
        if (ended && sections.size() < kMaxSections) sections.push_back({bytes.first(0)});
        Section& section = sections.back();
        const ByteView page = bytes.first(first_page_bytes(bytes, page_bytes));
        const std::uint64_t hash = hash_bytes(page);
        section.pages.push_back({page, hash});
        section.bytes = {section.bytes.data(), section.bytes.size() + page.size()};
        section.hash = hash_chain(section.hash, hash);
        ended = section.pages.size() >= (hash % least_pages == 0 ? least_pages : 3 * least_pages);
        bytes = bytes.subspan(page.size());
    }
    return sections;
}

}  // namespace

std::vector<std::uint64_t> hash_sections(ByteView saved) {
    std::vector<std::uint64_t> hashes;
    for (const Section& section : cut(saved, saved.size())) hashes.push_back(section.hash);
    return hashes;
}

Bytes make_patch(ByteView saved, const PageList& held) {
    std::unordered_map<std::uint64_t, std::size_t> listed;
    for (std::size_t i = 0; i < held.pages.size(); ++i) listed.emplace(held.pages[i], i);

    Bytes patch;
    Writer writer(patch);
    const auto put = [&](Piece piece, std::size_t number) {
        writer(static_cast<std::uint8_t>(piece), static_cast<std::uint32_t>(number));
    };
    const std::byte* unsent = saved.data();
    const auto send_up_to = [&](const std::byte* end) {
        if (end == unsent) return;
        put(Piece::bytes, static_cast<std::size_t>(end - unsent));
        writer.write(unsent, static_cast<std::size_t>(end - unsent));
    };
    const auto refer = [&](Piece piece, std::size_t number, ByteView bytes) {
        send_up_to(bytes.data());
        put(piece, number);
        unsent = bytes.data() + bytes.size();
    };
    const std::vector<Section> sections = cut(saved, saved.size());
    for (std::size_t i = 0; i < sections.size(); ++i) {
        if (held.has_section(i)) {
            refer(Piece::section, i, sections[i].bytes);
            continue;
        }
        for (const Page& page : sections[i].pages) {
            if (const auto found = listed.find(page.hash); found != listed.end())
                refer(Piece::page, found->second, page.bytes);
        }
    }
    send_up_to(saved.data() + saved.size());
    return patch;
}

PatchBase::PatchBase(Bytes saved, const SnapshotOutline& outline)
    : saved_(std::move(saved)), patched_bytes_(outline.raw_bytes), sections_(outline.sections.size()) {
    const auto range_of = [&](ByteView bytes) {
        return Range{static_cast<std::size_t>(bytes.data() - saved_.data()), bytes.size()};
    };
    for (const Section& section : cut(saved_, outline.raw_bytes)) {
        bool wanted = false;
        for (std::size_t i = 0; i < sections_.size(); ++i) {
            if (outline.sections[i] != section.hash) continue;
            sections_[i] = range_of(section.bytes);
            held_.sections[i / 64] |= std::uint64_t{1} << i % 64;
            wanted = true;
        }
        for (const Page& page : section.pages) {
            if (wanted || pages_.size() == kMaxListedPages) break;
            pages_.push_back(range_of(page.bytes));
            held_.pages.push_back(page.hash);
        }
    }
}

std::vector<PageList> PatchBase::answer() const {
    std::vector<PageList> lists(1);
    for (const std::uint64_t page : held_.pages) {
        if (lists.back().pages.size() == kMaxPagesInList) lists.emplace_back();
        lists.back().pages.push_back(page);
    }
    lists.back().sections = held_.sections;
    lists.back().last = true;
    return lists;
}

Bytes PatchBase::apply(ByteView patch) const {
    Bytes patched;
    for (Reader reader(patch); reader.remaining() > 0;) {
        std::uint8_t kind = 0;
        std::uint32_t number = 0;
        reader(kind, number);
        const auto piece = static_cast<Piece>(kind);
        const std::size_t done = patched.size();
        if (piece == Piece::bytes) {
            Reader::require(number <= std::min(reader.remaining(), patched_bytes_ - done),
                            "a patch is too long");
            patched.resize(done + number);
            reader.read(patched.data() + done, number);
            continue;
        }
        const std::vector<Range>& ranges = piece == Piece::section ? sections_ : pages_;
        Reader::require(piece < Piece::bytes && number < ranges.size() && ranges[number].size > 0,
                        "a patch names what the client does not have");
        const ByteView bytes = ByteView(saved_).subspan(ranges[number].first, ranges[number].size);
        Reader::require(bytes.size() <= patched_bytes_ - done, "a patch is too long");
        patched.insert(patched.end(), bytes.begin(), bytes.end());
    }
    Reader::require(patched.size() == patched_bytes_, "a patch is too short");
    return patched;
}

}  // namespace backstep::netcode
