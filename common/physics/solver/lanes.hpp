// Arithmetic on BACKSTEP_LANES floats at once: 1, 4 (SSE2 or NEON) or 8 (AVX2). Each operation rounds each
// lane exactly as the scalar one does.
//
// One of the files that include this is compiled for AVX2. If it shared an inline function with another
// file, the linker could keep the AVX2 copy for both and crash older processors. So everything here and in
// the kernels has internal linkage, and they call nothing from GLM or the standard library.
#pragma once

#include <cstddef>

#include "physics/solver/lane_types.hpp"

#if BACKSTEP_LANES > 1 && defined(__x86_64__)
#include <immintrin.h>
#elif BACKSTEP_LANES > 1
#include <arm_neon.h>
#endif

#define BACKSTEP_INLINE [[gnu::always_inline]] inline

namespace backstep::physics {
namespace {

inline constexpr unsigned kLanes = BACKSTEP_LANES;

#if BACKSTEP_LANES == 1
using Float = float;
#else
using Float = float __attribute__((vector_size(4 * BACKSTEP_LANES)));
#endif

using Float3 = Triple<Float>;
using Float4 = Quadruple<Float>;
using Symmetric3 = Symmetric<Float>;

BACKSTEP_INLINE Float splat(float value) {
    return value - Float{};
}

#if BACKSTEP_LANES == 1

BACKSTEP_INLINE Float square_root(Float a) {
    return __builtin_sqrtf(a);
}
template <class Address>
BACKSTEP_INLINE Float4 gather(const Address& address_of) {
    Float4 row;
    __builtin_memcpy(&row, address_of(0U), sizeof row);
    return row;
}
template <class Address>
BACKSTEP_INLINE void scatter(const Address& address_of, const Float4& row) {
    __builtin_memcpy(address_of(0U), &row, sizeof row);
}

#else

using Quad = float __attribute__((vector_size(16)));

BACKSTEP_INLINE Quad load_quad(const void* address) {
    Quad quad;
    __builtin_memcpy(&quad, address, sizeof quad);
    return quad;
}
BACKSTEP_INLINE void store_quad(void* address, Quad quad) {
    __builtin_memcpy(address, &quad, sizeof quad);
}

// Eight lanes are two groups of four, because AVX2 shuffles within its halves.
#if BACKSTEP_LANES == 8
#define BACKSTEP_SHUFFLE(a, b, i, j, k, l)                                                               \
    __builtin_shufflevector(a, b, (i), (j) + (j) / 4 * 4, (k) + (k) / 4 * 4, (l) + (l) / 4 * 4, (i) + 4, \
                            (j) + (j) / 4 * 4 + 4, (k) + (k) / 4 * 4 + 4, (l) + (l) / 4 * 4 + 4)

BACKSTEP_INLINE Float square_root(Float a) {
    return _mm256_sqrt_ps(a);
}
template <class Address>
BACKSTEP_INLINE Float load_record(const Address& address_of, unsigned lane) {
    return _mm256_insertf128_ps(_mm256_castps128_ps256(load_quad(address_of(lane))),
                                load_quad(address_of(lane + 4)), 1);
}
template <class Address>
BACKSTEP_INLINE void store_record(const Address& address_of, unsigned lane, Float record) {
    store_quad(address_of(lane), _mm256_castps256_ps128(record));
    store_quad(address_of(lane + 4), _mm256_extractf128_ps(record, 1));
}
#else
#define BACKSTEP_SHUFFLE(a, b, i, j, k, l) __builtin_shufflevector(a, b, (i), (j), (k), (l))

BACKSTEP_INLINE Float square_root(Float a) {
#if defined(__x86_64__)
    return _mm_sqrt_ps(a);
#else
    return vsqrtq_f32(a);
#endif
}
template <class Address>
BACKSTEP_INLINE Float load_record(const Address& address_of, unsigned lane) {
    return load_quad(address_of(lane));
}
template <class Address>
BACKSTEP_INLINE void store_record(const Address& address_of, unsigned lane, Float record) {
    store_quad(address_of(lane), record);
}
#endif

BACKSTEP_INLINE Float4 transpose(const Float4& in) {
    const Float low_xy = BACKSTEP_SHUFFLE(in.xyz.x, in.xyz.y, 0, 4, 1, 5);
    const Float low_zw = BACKSTEP_SHUFFLE(in.xyz.z, in.w, 0, 4, 1, 5);
    const Float high_xy = BACKSTEP_SHUFFLE(in.xyz.x, in.xyz.y, 2, 6, 3, 7);
    const Float high_zw = BACKSTEP_SHUFFLE(in.xyz.z, in.w, 2, 6, 3, 7);
    return {{BACKSTEP_SHUFFLE(low_xy, low_zw, 0, 1, 4, 5), BACKSTEP_SHUFFLE(low_xy, low_zw, 2, 3, 6, 7),
             BACKSTEP_SHUFFLE(high_xy, high_zw, 0, 1, 4, 5)},
            BACKSTEP_SHUFFLE(high_xy, high_zw, 2, 3, 6, 7)};
}
/// Reads four floats from `address_of(lane)` for each lane.
template <class Address>
BACKSTEP_INLINE Float4 gather(const Address& address_of) {
    return transpose({{load_record(address_of, 0), load_record(address_of, 1), load_record(address_of, 2)},
                      load_record(address_of, 3)});
}
template <class Address>
BACKSTEP_INLINE void scatter(const Address& address_of, const Float4& row) {
    const Float4 records = transpose(row);
    store_record(address_of, 0, records.xyz.x);
    store_record(address_of, 1, records.xyz.y);
    store_record(address_of, 2, records.xyz.z);
    store_record(address_of, 3, records.w);
}

#endif

// These give `b` on a tie and for NaN. That is what the x86 instructions do, but not what NEON's do.
#if BACKSTEP_LANES == 8
BACKSTEP_INLINE Float larger(Float a, Float b) {
    return _mm256_max_ps(a, b);
}
BACKSTEP_INLINE Float smaller(Float a, Float b) {
    return _mm256_min_ps(a, b);
}
#else
BACKSTEP_INLINE Float larger(Float a, Float b) {
    return a > b ? a : b;
}
BACKSTEP_INLINE Float smaller(Float a, Float b) {
    return a < b ? a : b;
}
#endif

BACKSTEP_INLINE Float3 operator+(const Float3& a, const Float3& b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
}
BACKSTEP_INLINE Float3 operator-(const Float3& a, const Float3& b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
}
BACKSTEP_INLINE Float3 operator*(const Float3& a, Float b) {
    return {a.x * b, a.y * b, a.z * b};
}
BACKSTEP_INLINE Float dot(const Float3& a, const Float3& b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
BACKSTEP_INLINE Float3 cross(const Float3& a, const Float3& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
template <class Mask>
BACKSTEP_INLINE Float3 choose(Mask mask, const Float3& yes, const Float3& no) {
    return {mask ? yes.x : no.x, mask ? yes.y : no.y, mask ? yes.z : no.z};
}

BACKSTEP_INLINE Float clamped(Float value, Float limit) {
    return larger(smaller(value, limit), -limit);
}

BACKSTEP_INLINE Float3 operator*(const Symmetric3& m, const Float3& v) {
    return {m.diagonal.x * v.x + m.across.x * v.y + m.across.z * v.z,
            m.across.x * v.x + m.diagonal.y * v.y + m.across.y * v.z,
            m.across.z * v.x + m.across.y * v.y + m.diagonal.z * v.z};
}
/// Of a positive definite matrix. It is scaled first, so that the determinant stays in range.
BACKSTEP_INLINE Symmetric3 inverse(const Symmetric3& m) {
    const Float scale = splat(1) / (m.diagonal.x + m.diagonal.y + m.diagonal.z);
    const Float3 d = m.diagonal * scale;
    const Float3 a = m.across * scale;
    const Float3 diagonal{d.y * d.z - a.y * a.y, d.z * d.x - a.z * a.z, d.x * d.y - a.x * a.x};
    const Float3 across{a.y * a.z - a.x * d.z, a.z * a.x - a.y * d.x, a.x * a.y - a.z * d.y};
    const Float determinant = d.x * diagonal.x + a.x * across.x + a.z * across.z;
    const Float factor = scale / larger(determinant, d.x * d.y * d.z * splat(1e-6F));
    return {diagonal * factor, across * factor};
}

template <class Mask>
BACKSTEP_INLINE bool any(Mask mask) {
#if BACKSTEP_LANES == 1
    return mask;
#elif BACKSTEP_LANES == 8
    return _mm256_movemask_ps(reinterpret_cast<Float>(mask)) != 0;
#else
    int bits = 0;
    for (unsigned lane = 0; lane < kLanes; ++lane) bits |= mask[lane];
    return bits != 0;
#endif
}

BACKSTEP_INLINE Float4 inverse(const Float4& q) {
    return {{-q.xyz.x, -q.xyz.y, -q.xyz.z}, q.w};
}
BACKSTEP_INLINE Float4 compose(const Float4& a, const Float4& b) {
    return {b.xyz * a.w + a.xyz * b.w + cross(a.xyz, b.xyz), a.w * b.w - dot(a.xyz, b.xyz)};
}
BACKSTEP_INLINE Float3 rotate(const Float4& q, const Float3& v) {
    const Float3 twice = cross(q.xyz + q.xyz, v);
    return v + twice * q.w + cross(q.xyz, twice);
}

/// A rotation as its three axes, which turn several vectors for less than a quaternion does.
struct Axes {
    Float3 x;
    Float3 y;
    Float3 z;

    [[nodiscard]] BACKSTEP_INLINE Float3 operator*(const Float3& v) const {
        return x * v.x + y * v.y + z * v.z;
    }
};

BACKSTEP_INLINE Axes axes_of(const Float4& q) {
    const Float3 twice = q.xyz + q.xyz;
    const Float3 squares{twice.x * q.xyz.x, twice.y * q.xyz.y, twice.z * q.xyz.z};
    const Float3 mixed{twice.x * q.xyz.y, twice.y * q.xyz.z, twice.z * q.xyz.x};
    const Float3 turned = twice * q.w;
    return {{splat(1) - squares.y - squares.z, mixed.x + turned.z, mixed.z - turned.y},
            {mixed.x - turned.z, splat(1) - squares.z - squares.x, mixed.y + turned.x},
            {mixed.z + turned.y, mixed.y - turned.x, splat(1) - squares.x - squares.y}};
}

}  // namespace
}  // namespace backstep::physics
