// A snapshot for a client that has a state much like it. Both sides cut their saved bytes into pages, and
// group those into sections. Cuts follow the contents, so a record that comes or goes moves none of the
// others. The server names its sections; the client says which it has, and names the pages of its other ones;
// the server then sends a patch, with only the bytes that the client lacks.
#pragma once

#include "netcode/protocol/messages.hpp"

namespace backstep::netcode {

/// A smaller snapshot is sent whole, which saves a round trip.
inline constexpr std::size_t kLeastComparedBytes = 16 << 10;
/// In all of a client's PageLists. Its further pages are sent again.
inline constexpr std::size_t kMaxListedPages = 16 * kMaxPagesInList;

/// The hash of each section. There are at most kMaxSections.
std::vector<std::uint64_t> hash_sections(ByteView saved);

Bytes make_patch(ByteView saved, const PageList& held);

/// The client's side.
class PatchBase {
public:
    PatchBase(Bytes saved, const SnapshotOutline& outline);

    /// In messages of at most kMaxPagesInList pages.
    [[nodiscard]] std::vector<PageList> answer() const;
    /// The server's bytes. Throws DecodeError.
    [[nodiscard]] Bytes apply(ByteView patch) const;

private:
    struct Range {
        std::size_t first = 0;
        std::size_t size = 0;
    };

    Bytes saved_;
    std::size_t patched_bytes_;
    PageList held_;
    std::vector<Range> sections_;  ///< By the server's numbers. Empty ones are not held.
    std::vector<Range> pages_;     ///< As listed.
};

}  // namespace backstep::netcode
