// Field-by-field comparison of records and tables. It compares bits, so 0 differs from -0.
#pragma once

#include <backstep/fields.hpp>

#include <cstring>
#include <vector>

#include "base/paged_table.hpp"

namespace backstep {

template <Scalar T>
FieldValue field_value(const T& scalar) {
    FieldValue value;
    std::memcpy(&value.bits, &scalar, sizeof(T));
    if constexpr (std::is_floating_point_v<T>) {
        value.kind = sizeof(T) == sizeof(float) ? FieldValue::Kind::float32 : FieldValue::Kind::float64;
    }
    value.number = std::is_signed_v<T> ? static_cast<double>(scalar) : static_cast<double>(value.bits);
    return value;
}

/// Collects differences until the list holds `limit` of them.
class Differ {
public:
    Differ(std::size_t limit, std::vector<FieldDifference>& out) : limit_(limit), out_(out) {}

    template <Record R>
    void records(const std::string& object, const R& ours, const R& theirs) {
        const auto compare = [&](const FieldPath& path, const auto& a, const auto& b) {
            const FieldValue our_value = field_value(a);
            const FieldValue their_value = field_value(b);
            if (our_value.bits != their_value.bits) add({{object, path.str()}, our_value, their_value});
        };
        for_each_scalar(compare, {}, ours, theirs);
    }

    /// `name_of(record)` gives the object's name.
    template <KeyedRecord R, class NameOf>
    void tables(const PagedTable<R>& ours, const PagedTable<R>& theirs, const NameOf& name_of) {
        ours.for_each_difference(theirs, [&](const R* a, const R* b) {
            if (out_.size() >= limit_) return;
            if (a != nullptr && b != nullptr) {
                records(name_of(*a), *a, *b);
            } else if (const R* only = a != nullptr ? a : b) {
                add({{name_of(*only), "exists"}, field_value(a != nullptr), field_value(b != nullptr)});
            }
        });
    }

    void add(FieldDifference difference) {
        if (out_.size() < limit_) out_.push_back(std::move(difference));
    }

private:
    std::size_t limit_;
    std::vector<FieldDifference>& out_;
};

}  // namespace backstep
