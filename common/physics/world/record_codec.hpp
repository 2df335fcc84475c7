// How a snapshot holds a table. Records are mostly like one just before them, so each is written as its
// difference: a mask of the four-byte words that differ, and then those words. The mask's top two bits choose
// what they differ from: one of the three records before, or a new record. A record that changes thus changes
// only its own bytes and those of the next three.
#pragma once

#include <backstep/archive.hpp>

#include <bit>

#include "base/paged_table.hpp"

namespace backstep::physics {

template <class R>
class RecordCodec {
    static constexpr std::size_t kWords = sizeof(R) / 4;
    using Words = std::array<std::uint32_t, kWords>;

public:
    /// No record takes fewer bytes than its mask.
    static constexpr std::size_t kMaskBytes = (kWords + 2 + 7) / 8;
    static_assert(sizeof(R) % 4 == 0 && kMaskBytes <= sizeof(std::uint64_t));

    RecordCodec() { models_.fill(std::bit_cast<Words>(R())); }

    void write(Writer& writer, const R& record) {
        const auto words = std::bit_cast<Words>(record);
        const std::uint64_t best = mask_of(words);
        std::array<std::byte, sizeof best + sizeof(R)> bytes;
        std::memcpy(bytes.data(), &best, sizeof best);
        std::byte* next = bytes.data() + kMaskBytes;
        for (std::uint64_t left = best & kAllWords; left != 0; left &= left - 1, next += 4)
            std::memcpy(next, &words[static_cast<std::size_t>(std::countr_zero(left))], 4);
        writer.write(bytes.data(), static_cast<std::size_t>(next - bytes.data()));
        remember(words);
    }

    R read(Reader& reader) {
        std::uint64_t mask = 0;
        reader.read(&mask, kMaskBytes);
        Words words = model_at(mask >> kModelShift);
        for (std::uint64_t left = mask & kAllWords; left != 0; left &= left - 1)
            reader.read(&words[static_cast<std::size_t>(std::countr_zero(left))], 4);
        Reader::require(mask == mask_of(words), "a record is not in its shortest form");
        remember(words);
        R record;
        std::memcpy(static_cast<void*>(&record), words.data(), sizeof record);
        check_scalars(record);
        return record;
    }

private:
    static constexpr std::size_t kRecent = 3;
    static constexpr std::size_t kModelShift = 8 * kMaskBytes - 2;
    static constexpr std::uint64_t kAllWords = (std::uint64_t{1} << kWords) - 1;

    [[nodiscard]] const Words& model_at(std::uint64_t model) const {
        return models_[model < kRecent ? (newest_ + kRecent - model) % kRecent : kRecent];
    }
    [[nodiscard]] std::uint64_t mask_of(const Words& words) const {
        std::uint64_t best = 0;
        std::size_t least = kWords + 1;
        for (std::uint64_t model = 0; model < models_.size() && least > 1; ++model) {
            std::uint64_t mask = model << kModelShift;
            std::size_t count = 0;
            for (std::size_t i = 0; i < kWords; ++i) {
                const std::uint64_t differs = words[i] != model_at(model)[i] ? 1 : 0;
                mask |= differs << i;
                count += differs;
            }
            if (count < least) best = mask;
            least = std::min(least, count);
        }
        return best;
    }
    void remember(const Words& words) {
        newest_ = (newest_ + 1) % kRecent;
        models_[newest_] = words;
    }

    std::array<Words, kRecent + 1> models_;
    std::size_t newest_ = 0;
};

template <class R>
void save_records(Writer& writer, const PagedTable<R>& table) {
    writer(static_cast<std::uint32_t>(table.size()));
    RecordCodec<R> codec;
    table.for_each([&](const R& record) { codec.write(writer, record); });
}

/// Into an empty table. Refuses more than `most` records, and gives each to `check` before it is added.
template <class R, class Check>
void load_records(Reader& reader, PagedTable<R>& table, std::size_t most, const Check& check) {
    const std::size_t count = reader.read_count(RecordCodec<R>::kMaskBytes);
    Reader::require(count <= most, "a table has too many records");
    RecordCodec<R> codec;
    std::vector<R> run;  // of one page
    for (std::size_t i = 0; i < count; ++i) {
        const R record = codec.read(reader);
        Reader::require(R::page_of(record.key()) < R::kPageLimit, "an id is out of range");
        Reader::require(run.empty() || run.back().key() < record.key(), "ids are out of order");
        check(record);
        if (!run.empty() && R::page_of(run.back().key()) != R::page_of(record.key())) {
            table.assign_page(R::page_of(run.back().key()), run);
            run.clear();
        }
        run.push_back(record);
    }
    if (!run.empty()) table.assign_page(R::page_of(run.back().key()), run);
}

}  // namespace backstep::physics
