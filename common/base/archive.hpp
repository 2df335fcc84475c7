// cereal archives over byte buffers, for snapshots, messages and files. cereal's own binary archive trusts
// its input: nine bytes that claim a long string cost a gigabyte. The Reader checks each length against the
// bytes that are left, and each float, bool and enum against its range, and throws DecodeError.
#pragma once

#include <cereal/cereal.hpp>
#include <cereal/types/string.hpp>

#include <cmath>
#include <cstring>
#include <span>
#include <vector>

#include "base/archive_fwd.hpp"
#include "base/error.hpp"
#include "base/paged_table.hpp"

namespace backstep {

class Writer : public cereal::OutputArchive<Writer, cereal::AllowEmptyClassElision> {
public:
    /// Appends to `out`.
    explicit Writer(std::vector<std::byte>& out) : OutputArchive(this), out_(out) {}

    void write(const void* data, std::size_t size) {
        if (size == 0) return;
        out_.resize(out_.size() + size);
        std::memcpy(out_.data() + (out_.size() - size), data, size);
    }

private:
    std::vector<std::byte>& out_;
};

class Reader : public cereal::InputArchive<Reader, cereal::AllowEmptyClassElision> {
public:
    explicit Reader(std::span<const std::byte> bytes) : InputArchive(this), left_(bytes) {}

    void read(void* data, std::size_t size) {
        require(size <= left_.size(), "the data ends early");
        if (size != 0) std::memcpy(data, left_.data(), size);
        left_ = left_.subspan(size);
    }
    /// Reads how many items follow, each of at least `item_bytes`.
    std::size_t read_count(std::size_t item_bytes) {
        std::uint32_t count = 0;
        read(&count, sizeof count);
        require(count <= left_.size() / item_bytes, "a length exceeds the data");
        return count;
    }
    void expect_end() const { require(left_.empty(), "bytes follow the end of the data"); }

    static void require(bool holds, const char* otherwise) {
        if (!holds) throw DecodeError(otherwise);
    }

private:
    std::span<const std::byte> left_;
};

/// Throws unless every scalar in `value`, which was filled from raw bytes, is a value of its type.
template <class T>
void check_scalars(const T& value) {
    const auto check = []<class S>(const FieldPath& path, const S& scalar) {
        bool valid = true;
        if constexpr (std::is_floating_point_v<S>) {
            valid = std::isfinite(scalar);
        } else if constexpr (std::is_same_v<S, bool> || std::is_enum_v<S>) {
            std::uint64_t bits = 0;
            std::memcpy(&bits, &scalar, sizeof(S));
            if constexpr (std::is_enum_v<S>) {
                valid = bits < static_cast<std::uint64_t>(S::count);
            } else {
                valid = bits <= 1;
            }
        }
        if (!valid) throw DecodeError("a value is out of range: " + path.str());
    };
    for_each_scalar(check, {}, value);
}

/// What is stored as its own bytes. Enums travel inside records, where their range is checked.
template <class T>
concept StoredAsBytes = std::is_arithmetic_v<T> || PackedRecord<T>;

template <StoredAsBytes T>
void save(Writer& writer, const T& value) {
    writer.write(&value, sizeof value);
}
template <StoredAsBytes T>
void load(Reader& reader, T& value) {
    reader.read(&value, sizeof value);
    check_scalars(value);
}

inline void save(Writer& writer, const std::vector<std::byte>& bytes) {
    writer(static_cast<std::uint32_t>(bytes.size()));
    writer.write(bytes.data(), bytes.size());
}
inline void load(Reader& reader, std::vector<std::byte>& bytes) {
    bytes.resize(reader.read_count(1));
    reader.read(bytes.data(), bytes.size());
}

// What cereal's containers are built from.

template <class T>
void save(Writer& writer, const cereal::NameValuePair<T>& named) {
    writer(named.value);
}
template <class T>
void load(Reader& reader, cereal::NameValuePair<T>& named) {
    reader(named.value);
}
template <class T>
void save(Writer& writer, const cereal::SizeTag<T>& tag) {
    writer(static_cast<std::uint32_t>(tag.size));
}
template <class T>
void load(Reader& reader, cereal::SizeTag<T>& tag) {
    tag.size = reader.read_count(1);
}
template <class T>
void save(Writer& writer, const cereal::BinaryData<T>& data) {
    writer.write(data.data, data.size);
}
template <class T>
void load(Reader& reader, cereal::BinaryData<T>& data) {
    reader.read(data.data, data.size);
}

/// A table is its number of records, then the records in key order.
template <KeyedRecord R>
void save(Writer& writer, const PagedTable<R>& table) {
    writer(static_cast<std::uint32_t>(table.size()));
    for (std::uint32_t index = 0; index < table.page_limit(); ++index) {
        writer.write(table.page(index).data(), table.page(index).size_bytes());
    }
}
template <KeyedRecord R>
void load(Reader& reader, PagedTable<R>& table) {
    table.clear();
    std::vector<R> run;  // of one page
    const auto flush = [&] {
        if (!run.empty()) table.assign_page(R::page_of(run[0].key()), run);
        run.clear();
    };
    for (std::size_t left = reader.read_count(sizeof(R)); left > 0; --left) {
        R record{};
        reader(record);
        const std::uint32_t index = R::page_of(record.key());
        Reader::require(index < R::kPageLimit, "an id is out of range");
        if (!run.empty()) {
            Reader::require(run.back().key() < record.key(), "ids are out of order");
            if (R::page_of(run.back().key()) != index) flush();
        }
        run.push_back(record);
    }
    flush();
}

}  // namespace backstep

CEREAL_SETUP_ARCHIVE_TRAITS(backstep::Reader, backstep::Writer)
