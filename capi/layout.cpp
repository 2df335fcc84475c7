#include "layout.hpp"

#include <backstep/archive.hpp>

namespace backstep::capi {
namespace {

using Field = Layout::Field;

/// By type, up to the records.
constexpr std::array<std::size_t, BACKSTEP_FIELD_RECORD> kSizes{1, 1, 2, 2, 4, 4, 8, 8, 4, 8, 1, 12, 16};

std::vector<Field> floats_of(std::size_t size) {
    std::vector<Field> floats(size / sizeof(float));
    for (std::size_t i = 0; i < floats.size(); ++i)
        floats[i] = {std::string(1, "xyzw"[i]), BACKSTEP_FIELD_FLOAT, i * sizeof(float), sizeof(float)};
    return floats;
}

struct ListReader {
    std::size_t total = 0;

    std::vector<Field> read(const backstep_field* list, std::size_t count, std::size_t size,
                            const std::string& owner, int depth) {
        total += count;
        require(total <= Layout::kMaxFields && depth <= Layout::kMaxDepth,
                "there are too many fields, or they nest too deeply");
        std::vector<Field> fields;
        std::size_t end = 0;
        const auto require_no_gap = [&](std::size_t next, const std::string& where) {
            require(next <= end, "no field covers " + std::to_string(next - end) + " bytes " + where +
                                     ": list the member, or add one in place of the padding");
            require(next == end, "the fields overlap, or are out of order, " + where);
        };
        for (const backstep_field& given : read_all(list, count, {}, "fields")) {
            Field field{from_c(given.name), given.type, given.offset, given.size, given.count};
            require(!field.name.empty() && field.name.find_first_of(".[") == std::string::npos,
                    "each field of " + owner + " needs a name without '.' and '['");
            const std::string name = "'" + field.name + "' of " + owner;
            require_no_gap(field.offset, "before " + name);
            require(field.type <= BACKSTEP_FIELD_RECORD, name + " has no known type");
            const std::size_t elements = std::max<std::size_t>(field.count, 1);
            const std::size_t each = field.type < kSizes.size() ? kSizes[field.type] : field.size / elements;
            require(each > 0 && each * elements == field.size, name + " has another size than its type");
            if (field.type == BACKSTEP_FIELD_RECORD) {
                field.fields = read(given.fields, given.field_count, each, "'" + field.name + "'", depth + 1);
            } else if (field.type >= BACKSTEP_FIELD_VEC3) {
                field.fields = floats_of(each);
            }
            end += field.size;
            fields.push_back(std::move(field));
        }
        require_no_gap(size, "at the end of " + owner);
        return fields;
    }
};

struct Walk {
    std::span<const std::byte> state;
    std::span<const std::byte> other;
    const std::function<void(const Layout::Scalar&)>& visit;
    const Field& part;

    [[nodiscard]] bool differs(std::size_t offset, std::size_t size) const {
        return other.empty() || std::memcmp(&state[offset], &other[offset], size) != 0;
    }

    void member(const Field& field, const FieldPath& parent, std::size_t base) const {
        const std::size_t offset = base + field.offset;
        if (!differs(offset, field.size)) return;
        const FieldPath path{&parent, field.name.c_str()};
        if (field.count == 0) return element(field, path, offset);
        const std::size_t each = field.size / field.count;
        for (std::size_t i = 0; i < field.count; ++i) {
            if (differs(offset + i * each, each)) element(field, {&path, nullptr, i}, offset + i * each);
        }
    }

    void element(const Field& field, const FieldPath& path, std::size_t offset) const {
        if (field.fields.empty()) visit({part, path, field.type, offset});
        for (const Field& inner : field.fields) member(inner, path, offset);
    }
};

template <class Number>
FieldValue value_at(const std::byte* bytes) {
    Number number{};
    std::memcpy(&number, bytes, sizeof number);
    return field_value(number);
}

}  // namespace

Layout::Layout(const backstep_field* fields, std::size_t count, std::size_t size) : size_(size) {
    require(size <= kMaxBytes, "a state may have 16 MiB");
    parts_ = ListReader().read(fields, count, size, "the state", 0);
}

void Layout::for_each_difference(std::span<const std::byte> state, std::span<const std::byte> other,
                                 const std::function<void(const Scalar&)>& visit) const {
    for (const Field& part : parts_) Walk{state, other, visit, part}.member(part, {}, 0);
}

FieldValue Layout::Scalar::value_in(std::span<const std::byte> state) const {
    constexpr std::array kReaders{value_at<std::uint8_t>,  value_at<std::int8_t>,   value_at<std::uint16_t>,
                                  value_at<std::int16_t>,  value_at<std::uint32_t>, value_at<std::int32_t>,
                                  value_at<std::uint64_t>, value_at<std::int64_t>,  value_at<float>,
                                  value_at<double>,        value_at<std::uint8_t>};
    return kReaders.at(type)(&state[offset]);
}

const char* Layout::Scalar::problem_in(std::span<const std::byte> state) const {
    const FieldValue value = value_in(state);
    return type == BACKSTEP_FIELD_BOOL && value.bits > 1 ? "out of range" : detail::problem_of(value.number);
}

FieldName Layout::Scalar::name() const {
    const std::string whole = path.str();
    const std::size_t dot = whole.find('.');
    if (part.type != BACKSTEP_FIELD_RECORD) return {"state", whole};
    return {whole.substr(0, dot), whole.substr(dot + 1)};
}

}  // namespace backstep::capi
