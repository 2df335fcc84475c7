#include "model/image.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "geometry/texture.hpp"
#include "toml/wording.hpp"

// It believes the lengths that a file claims. The largest picture, at 16 bits, needs just over 512 MiB.
#define STBI_FREE std::free
#define STBI_MALLOC(size) STBI_REALLOC(nullptr, size)
#define STBI_REALLOC(block, size) (std::size_t(size) >> 20 > 512 ? nullptr : std::realloc(block, size))
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_NO_LINEAR
#define STBI_NO_SIMD  // with it, a JPEG decodes to other bits on other processors
#define STBI_NO_STDIO
#define STBI_ONLY_BMP
#define STBI_ONLY_JPEG
#define STBI_ONLY_PNG
#define STBI_ONLY_TGA
#if defined(__clang_analyzer__)
#undef STB_IMAGE_IMPLEMENTATION
#undef STB_IMAGE_STATIC
#endif
#include <stb/stb_image.h>

namespace backstep::model {
namespace {

constexpr std::uint64_t kMaxKeptPixels = std::uint64_t{1} << 24;
constexpr std::uint64_t kMaxDecodedPixels = std::uint64_t{1} << 31;

struct Picture {
    explicit Picture(std::string_view file)
        : bytes(reinterpret_cast<const stbi_uc*>(file.data())), size(static_cast<int>(file.size())) {
        if (size == 0 || stbi_info_from_memory(bytes, size, &width, &height, &channels) == 0) width = 0;
        height = std::abs(height);
    }
    [[nodiscard]] std::size_t pixel_count() const {
        return static_cast<std::size_t>(width) * static_cast<std::size_t>(height);
    }
    /// Null if the file is damaged.
    template <class Sample>
    auto decode(Sample* (*load)(const stbi_uc*, int, int*, int*, int*, int), int samples) {
        return std::unique_ptr<Sample, void (*)(void*)>(
            width > 0 ? load(bytes, size, &width, &height, &channels, samples) : nullptr, stbi_image_free);
    }

    const stbi_uc* bytes;
    int size;
    int width = 0;
    int height = 0;
    int channels = 0;
};

}  // namespace

TextureReader::TextureReader(const File& file, std::size_t count) : file_(file) {
    if (count > kMaxTextures) file.refuse("a model may use at most 1,024 textures");
    while (count * max_side_ * max_side_ > kMaxKeptPixels) max_side_ /= 2;
}

AssetRef TextureReader::read(std::string_view bytes, const std::string& name) {
    Picture picture(bytes);
    if (std::max(picture.width, picture.height) > kMaxPictureSide)
        file_.refuse("the texture " + in_quotes(name) + " may have at most 8,192 pixels a side");
    decoded_pixels_ += picture.pixel_count();
    if (decoded_pixels_ > kMaxDecodedPixels)
        file_.refuse("a model's textures may have at most 2,147,483,648 pixels together");
    auto pixels = picture.decode(stbi_load_from_memory, 4);
    if (pixels == nullptr || picture.pixel_count() == 0) {
        file_.warn("the texture " + in_quotes(name) +
                   " is damaged, or not PNG, JPEG, BMP or TGA, so the model is drawn without it");
        return nullptr;
    }
    Texture texture{static_cast<std::uint32_t>(picture.width), static_cast<std::uint32_t>(picture.height)};
    texture.pixels.resize(picture.pixel_count());
    std::memcpy(texture.pixels.data(), pixels.get(), 4 * picture.pixel_count());
    pixels.reset();
    while (std::max(texture.width, texture.height) > max_side_) texture = geometry::halved(texture);
    AssetRef asset;
    if (const auto problem = build_texture(texture, asset)) file_.refuse(std::string(problem->reason));
    return asset;
}

void read_heights(const File& file, float height_m, HeightFieldDef& def) {
    if (!file.bytes().starts_with("\x89PNG")) file.refuse("heights must be a PNG file, best of 16-bit grey");
    Picture picture(file.bytes());
    if (std::max(picture.width, picture.height) > static_cast<int>(kMaxHeightFieldSide))
        file.refuse("a height field may have at most 4,097 pixels a side");
    const auto pixels = picture.decode(stbi_load_16_from_memory, 2);
    if (pixels == nullptr) file.refuse("the PNG file is damaged");
    def.columns = static_cast<std::uint32_t>(picture.width);
    def.heights_m.resize(picture.pixel_count());
    for (std::size_t i = 0; i < def.heights_m.size(); ++i) {
        const stbi_us* pixel = pixels.get() + 2 * i;
        def.heights_m[i] = pixel[1] < 0x8000 ? NAN : static_cast<float>(pixel[0]) / 0xFFFF * height_m;
    }
}

}  // namespace backstep::model
