#include "render/picture.hpp"

#include <stb_image_write.h>

#include <stdexcept>

namespace backstep::client {

std::string encode_png(const Picture& picture) {
    std::string png;
    const auto append = [](void* out, void* data, int size) {
        static_cast<std::string*>(out)->append(static_cast<const char*>(data),
                                               static_cast<std::size_t>(size));
    };
    if (stbi_write_png_to_func(append, &png, picture.width, picture.height, 3, picture.rgb.data(), 0) == 0) {
        throw std::runtime_error("cannot encode the screenshot");
    }
    return png;
}

}  // namespace backstep::client
