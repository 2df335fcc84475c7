// Commands, player data and messages as types of your own.
//
//     struct Build {
//         static constexpr const char* kType = "build";
//         Vec3 at_m{};
//         std::vector<std::uint16_t> parts;
//         static constexpr void fields(auto&& visit, auto&... build) {
//             visit("at", build.at_m...);
//             visit("parts", build.parts...);
//         }
//     };
//     client.send_command(pack(Build{at_m, {3, 7}}));
//     if (const auto build = unpack<Build>(command.payload)) ...
//
// A field is as in fields.hpp, a std::string, or a std::vector or std::array of fields.
#pragma once

#include <backstep/archive.hpp>
#include <backstep/input.hpp>

#include <optional>
#include <sstream>

namespace backstep {

constexpr bool is_payload_type(std::string_view type) {
    return type.size() <= kMaxPayloadTypeBytes &&
           type.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string_view::npos;
}

namespace detail {

template <class T>
concept HasFields = requires(T& value) {
    T::fields(IgnoreField{}, value);
};

/// Calls `on_length(list)` before the items of a list, and `on_leaf` for each scalar and string.
template <class T>
void walk_payload(T& value, const FieldPath& path, const auto& on_length, const auto& on_leaf) {
    using Plain = std::remove_const_t<T>;
    if constexpr (std::is_same_v<Plain, std::string>) {
        on_leaf(path, value);
    } else if constexpr (HasFields<Plain>) {
        static_assert(lists_every_member<Plain>(), "A payload has a member that its fields() does not list");
        Plain::fields(
            [&](const char* name, auto& field) {
                walk_payload(field, {&path, name}, on_length, on_leaf);
            },
            value);
    } else if constexpr (requires { value.data(); }) {
        if constexpr (!Array<Plain>) on_length(value);
        for (std::size_t i = 0; i < value.size(); ++i)
            walk_payload(value[i], {&path, nullptr, i}, on_length, on_leaf);
    } else {
        for_each_scalar(on_leaf, path, value);
    }
}

}  // namespace detail

template <class T>
Payload pack(const T& value) {
    static_assert(*T::kType != 0 && is_payload_type(T::kType),
                  "kType must be 1 to 24 lower-case letters, digits and '_'");
    Payload payload{T::kType};
    Writer writer(payload.bytes);
    detail::walk_payload(
        value, {}, [&](const auto& list) { writer(static_cast<std::uint32_t>(list.size())); },
        [&]<class Leaf>(const FieldPath& /*path*/, const Leaf& leaf) {
            if constexpr (Scalar<Leaf>) {
                writer.write(&leaf, sizeof leaf);
            } else {
                writer(leaf);
            }
        });
    return payload;
}

/// Empty if it has another type, or is not what `pack` could have made of finite floats and of enums in their
/// range. Check all else yourself: a string may hold any bytes.
template <class T>
std::optional<T> unpack(const Payload& payload) {
    if (payload.type != T::kType) return std::nullopt;
    try {
        T value{};
        Reader reader(payload.bytes);
        detail::walk_payload(
            value, {}, [&](auto& list) { list.resize(reader.read_count(1)); },
            [&]<class Leaf>(const FieldPath& /*path*/, Leaf& leaf) {
                if constexpr (Scalar<Leaf>) {
                    reader.read(&leaf, sizeof leaf);
                    check_scalars(leaf);
                } else {
                    reader(leaf);
                }
            });
        reader.expect_end();
        return value;
    } catch (const DecodeError&) {
        return std::nullopt;
    }
}

/// For GameDefinition::describe: "at.x = 1, parts[0] = 3" if the payload is one of these types, and else
/// empty.
template <class... Types>
std::string describe_fields(const Payload& payload) {
    std::ostringstream text;
    const auto add = [&]<class Leaf>(const FieldPath& path, const Leaf& leaf) {
        text << (text.tellp() > 0 ? ", " : "") << path.str() << " = ";
        if constexpr (std::is_enum_v<Leaf>) {
            text << static_cast<std::uint64_t>(leaf);
        } else if constexpr (Scalar<Leaf>) {
            text << +leaf;
        } else {
            text << '"' << leaf << '"';
        }
    };
    const auto try_type = [&](const auto& value) {
        if (value)
            detail::walk_payload(
                *value, {}, [](const auto& /*list*/) {}, add);
    };
    (try_type(unpack<Types>(payload)), ...);
    return text.str();
}

/// What a player has picked of GameDefinition::choices. It is the player's data at the join, and a command
/// when the player changes it later.
struct Picks {
    static constexpr const char* kType = "picks";
    std::vector<std::uint8_t> options{};  ///< For each choice, the place of its option.

    /// That of one choice, which has `count` options. Zero, the default, if the payload does not say.
    static std::uint8_t of(const Payload& payload, std::size_t choice, std::size_t count) {
        const std::vector<std::uint8_t> picked = unpack<Picks>(payload).value_or(Picks{}).options;
        return choice < picked.size() && picked[choice] < count ? picked[choice] : std::uint8_t{0};
    }

    static constexpr void fields(auto&& visit, auto&... picks) { visit("options", picks.options...); }
};

}  // namespace backstep
