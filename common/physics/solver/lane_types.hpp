// Plain data over a float, or over one float for each lane. It has no functions: see lanes.hpp.
#pragma once

namespace backstep::physics {

template <class F>
struct Triple {
    F x, y, z;
};

/// Four floats that are adjacent in each lane's record. Also a quaternion.
template <class F>
struct Quadruple {
    Triple<F> xyz;
    F w;
};

/// A matrix: (xx, yy, zz) and (xy, yz, zx).
template <class F>
struct Symmetric {
    Triple<F> diagonal;
    Triple<F> across;
};

}  // namespace backstep::physics
