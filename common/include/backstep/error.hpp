// What Backstep throws, beside std::runtime_error itself.
#pragma once

#include <stdexcept>

namespace backstep {

/// A wrong option or a bad file. A program prints the one-line message and exits with status 2; any other
/// exception gives status 1.
class UsageError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Bytes that are not what their format allows.
class DecodeError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

}  // namespace backstep
