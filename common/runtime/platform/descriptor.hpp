#pragma once

#include <utility>

namespace backstep::runtime {

/// Owns the operating system's number for a file, a socket or the like.
template <void (*Close)(int)>
class Owned {
public:
    explicit Owned(int number) : number_(number) {}
    ~Owned() {
        if (number_ != -1) Close(number_);
    }
    Owned(Owned&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    Owned& operator=(Owned&& other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }

    [[nodiscard]] int number() const { return number_; }

private:
    int number_;
};

void close_descriptor(int number);
void close_socket(int number);

/// A file descriptor; on Windows, a handle, of which only 32 bits count.
using Descriptor = Owned<close_descriptor>;
using Socket = Owned<close_socket>;

}  // namespace backstep::runtime
