#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace backstep::client {

struct Picture {
    int width = 0;
    int height = 0;
    std::vector<std::uint8_t> rgb;  ///< Rows from the top, three bytes a pixel.
};

/// The bytes of a PNG file.
std::string encode_png(const Picture& picture);

}  // namespace backstep::client
