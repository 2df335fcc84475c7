#pragma once

#include <backstep/geometry.hpp>

#include "model/file.hpp"

namespace backstep::model {

inline constexpr std::size_t kMaxTextures = 1024;
inline constexpr int kMaxPictureSide = 8192;

/// Decodes the textures of one model, and shrinks them so that together they stay small enough to download.
class TextureReader {
public:
    /// `count` is how many there will be.
    TextureReader(const File& file, std::size_t count);
    /// Of a PNG, JPEG, BMP or TGA file. For anything else it warns, and gives null.
    AssetRef read(std::string_view bytes, const std::string& name);

private:
    const File& file_;
    std::uint32_t max_side_ = 2048;
    std::uint64_t decoded_pixels_ = 0;
};

/// Of a PNG file, whose top row has the least z. Black is zero, white is `height_m`, and a pixel that is
/// under half opaque is a hole. It leaves the size alone.
void read_heights(const File& file, float height_m, HeightFieldDef& def);

}  // namespace backstep::model
