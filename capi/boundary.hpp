// What every function of backstep.h needs: exceptions as statuses, and values and sized structs as C has
// them.
#pragma once

#include <backstep.h>
#include <backstep/input.hpp>
#include <backstep/physics/body.hpp>

#include <cstring>
#include <stdexcept>
#include <utility>

namespace backstep::capi {

/// In a catch block: keeps the message, and gives the status.
backstep_status note_exception() noexcept;
/// For what a callback has returned.
void throw_if_failed(backstep_status status);

/// The host may have left any float mode set.
template <class Body>
backstep_status guarded(const Body& body) noexcept {
    try {
        const StandardFloatMode float_mode;
        body();
        return BACKSTEP_OK;
    } catch (...) {
        return note_exception();
    }
}

inline void require(bool holds, const std::string& otherwise) {
    if (!holds) throw std::invalid_argument(otherwise);
}

template <class T>
T& given(T* pointer, const char* name) {
    if (pointer == nullptr) throw std::invalid_argument(std::string(name) + " is null");
    return *pointer;
}

template <class T>
std::span<const T> given(const T* items, std::size_t count, const char* name) {
    return count == 0 ? std::span<const T>() : std::span(&given(items, name), count);
}

template <class T>
void tell(T* optional_out, std::type_identity_t<T> value) {
    if (optional_out != nullptr) *optional_out = value;
}

// Values, both ways.

inline Vec3 from_c(backstep_vec3 v) {
    return {v.x, v.y, v.z};
}
inline Quat from_c(backstep_quat q) {
    return {q.w, q.x, q.y, q.z};
}
inline physics::Pose from_c(const backstep_pose& pose) {
    return {from_c(pose.position), from_c(pose.orientation)};
}
inline std::string from_c(const char* text) {
    return text != nullptr ? text : "";
}
Payload from_c(const backstep_payload& payload);

inline backstep_vec3 to_c(Vec3 v) {
    return {v.x, v.y, v.z};
}
inline backstep_quat to_c(Quat q) {
    return {q.x, q.y, q.z, q.w};
}
inline backstep_pose to_c(const physics::Pose& pose) {
    return {to_c(pose.position_m), to_c(pose.orientation)};
}
/// These two point into their argument.
inline backstep_payload to_c(const Payload& payload) {
    return {payload.type.c_str(), payload.bytes.data(), payload.bytes.size()};
}
inline const char* to_c(const std::string& text) {
    return text.c_str();
}

// A definition lists its members once, as `link(theirs, ours)`. These two are such a `link`.

struct FromC {
    template <class Theirs, class Ours>
    void operator()(const Theirs& theirs, Ours& ours) const {
        if constexpr (requires { ours.has_value(); }) {
            // Zero stands for none.
            constexpr std::array<std::byte, sizeof theirs> kZero{};
            if (std::bit_cast<std::array<std::byte, sizeof theirs>>(theirs) != kZero)
                (*this)(theirs, ours.emplace());
        } else if constexpr (std::is_same_v<Ours, bool>) {
            ours = theirs != 0;
        } else if constexpr (std::is_enum_v<Ours>) {
            if (theirs >= static_cast<Theirs>(Ours::count))
                throw std::invalid_argument("there is no type " + std::to_string(theirs));
            ours = static_cast<Ours>(theirs);
        } else if constexpr (std::is_integral_v<Ours>) {
            if (!std::in_range<Ours>(theirs))
                throw std::invalid_argument(std::to_string(theirs) + " is out of range");
            ours = static_cast<Ours>(theirs);
        } else if constexpr (std::is_arithmetic_v<Ours>) {
            ours = theirs;
        } else {
            ours = from_c(theirs);
        }
    }
};

struct ToC {
    template <class Theirs, class Ours>
    void operator()(Theirs& theirs, const Ours& ours) const {
        if constexpr (requires { ours.has_value(); }) {
            if (ours) (*this)(theirs, *ours);
        } else if constexpr (std::is_arithmetic_v<Theirs>) {
            theirs = static_cast<Theirs>(ours);
        } else if constexpr (std::is_same_v<Ours, std::string> || std::is_same_v<Ours, Payload>) {
            theirs = {};  // A pointer would not last.
        } else {
            theirs = to_c(ours);
        }
    }
};

// Sized structs. The caller's may be older and shorter than ours, or newer and longer.

/// Throws if it has not been set.
std::size_t size_of_struct(const void* theirs, const char* name);
/// Copies as much as both have. Members that we do not know must be zero.
void read_struct(const void* theirs, std::size_t their_size, std::span<std::byte> ours, const char* name);
/// Members that we do not know become zero.
void write_struct(std::span<const std::byte> ours, void* theirs, std::size_t their_size);

/// `ours` has the defaults.
template <class Struct>
Struct read(const Struct* theirs, Struct ours, const char* name) {
    read_struct(theirs, size_of_struct(theirs, name), std::as_writable_bytes(std::span(&ours, 1)), name);
    return ours;
}

template <class Struct>
std::vector<Struct> read_all(const Struct* first, std::size_t count, const Struct& defaults,
                             const char* name) {
    std::vector<Struct> all(count, defaults);
    const std::size_t size = count > 0 ? size_of_struct(first, name) : 0;
    for (std::size_t i = 0; i < count; ++i)
        read_struct(reinterpret_cast<const std::byte*>(first) + i * size, size,
                    std::as_writable_bytes(std::span(&all[i], 1)), name);
    return all;
}

template <class Struct>
void write(const Struct& ours, Struct* theirs, const char* name) {
    write_struct(std::as_bytes(std::span(&ours, 1)), theirs, size_of_struct(theirs, name));
}

/// A caller's array. It counts what does not fit.
template <class Struct>
class Listing {
public:
    Listing(Struct* first, std::size_t capacity, std::size_t* count, const char* name)
        : first_(reinterpret_cast<std::byte*>(first)),
          size_(capacity > 0 ? size_of_struct(first, name) : 0),
          capacity_(capacity),
          count_(given(count, "count")) {
        count_ = 0;
    }

    /// `make` is called only if there is room.
    void add(const auto& make) {
        if (count_ < capacity_) {
            const Struct item = make();
            write_struct(std::as_bytes(std::span(&item, 1)), first_ + count_ * size_, size_);
        }
        ++count_;
    }

private:
    std::byte* first_;
    std::size_t size_;
    std::size_t capacity_;
    std::size_t& count_;
};

/// For a C definition and its C++ one, between which `Links::apply(link, theirs, ours)` goes.
template <class Links>
struct Definition {
    using Theirs = typename Links::Theirs;
    using Ours = typename Links::Ours;

    static Theirs defaults() {
        Theirs theirs{sizeof theirs};
        Ours ours{};
        Links::apply(ToC(), theirs, ours);
        return theirs;
    }
    static backstep_status give_defaults(Theirs* def) {
        return guarded([&] { write(defaults(), def, "def"); });
    }
    static Theirs complete(const Theirs* def, const char* name = "def") {
        return read(def, defaults(), name);
    }
    static Ours convert(const Theirs& whole) {
        Ours ours{};
        Links::apply(FromC(), whole, ours);
        return ours;
    }
    static Ours from(const Theirs* def) { return convert(complete(def)); }
};

}  // namespace backstep::capi
