#pragma once

#include <bit>
#include <vector>

#include "physics/world/records.hpp"

namespace backstep::physics {

/// A set of body ids, or of joint ids, one bit each.
class BodySet {
public:
    /// Empties it, and makes room for the ids in the first `pages` pages of a table.
    void reset(std::uint32_t pages) { words_.assign((pages + kPagesPerWord - 1) / kPagesPerWord, 0); }

    [[nodiscard]] bool contains(BodyId id) const { return (word(id / 64) >> id % 64 & 1) != 0; }
    void insert(BodyId id) { words_[id / 64] |= std::uint64_t{1} << id % 64; }

    /// Becomes `all` without `removed`.
    void assign_difference(const BodySet& all, const BodySet& removed) {
        words_.resize(all.words_.size());
        for (std::size_t i = 0; i < words_.size(); ++i) words_[i] = all.words_[i] & ~removed.word(i);
    }

    /// Calls `visit(id)` by rising id.
    template <class Visit>
    void for_each(const Visit& visit) const {
        for (std::size_t i = 0; i < words_.size(); ++i) {
            for (std::uint64_t bits = words_[i]; bits != 0; bits &= bits - 1) {
                visit(static_cast<BodyId>(i * 64) + static_cast<BodyId>(std::countr_zero(bits)));
            }
        }
    }
    [[nodiscard]] bool has_all_of_page(std::uint32_t page) const { return bits_of_page(page) == kWholePage; }
    [[nodiscard]] bool has_any_of_page(std::uint32_t page) const { return bits_of_page(page) != 0; }

private:
    static constexpr std::uint32_t kPagesPerWord = 64 / kBodiesPerPage;
    static constexpr std::uint64_t kWholePage = (1U << kBodiesPerPage) - 1;

    [[nodiscard]] std::uint64_t word(std::size_t index) const {
        return index < words_.size() ? words_[index] : 0;
    }
    [[nodiscard]] std::uint64_t bits_of_page(std::uint32_t page) const {
        return word(page / kPagesPerWord) >> page % kPagesPerWord * kBodiesPerPage & kWholePage;
    }

    std::vector<std::uint64_t> words_;
};

}  // namespace backstep::physics
