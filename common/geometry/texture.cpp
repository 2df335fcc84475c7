#include "geometry/texture.hpp"

#include "geometry/contents.hpp"

namespace backstep {
namespace {

using Pixel = decltype(Texture::pixels)::value_type;

bool is_picture(std::uint32_t width, std::size_t pixels) {
    return width >= 1 && width <= kMaxTextureSide && pixels >= width && pixels % width == 0 &&
           pixels / width <= kMaxTextureSide;
}

std::span<const Pixel> pixels_of(const Asset& asset, std::uint32_t& width) {
    Reader::require(asset.kind() == AssetKind::texture, "an asset is no texture");
    std::span<const std::byte> bytes = asset.contents();
    const std::span<const Pixel> pixels = geometry::take_array<Pixel>(bytes);
    Reader{bytes}(width);
    Reader::require(is_picture(width, pixels.size()), "a texture is malformed");
    return pixels;
}

}  // namespace

std::optional<Problem> build_texture(const Texture& texture, AssetRef& out) {
    if (!is_picture(texture.width, texture.pixels.size()) ||
        texture.pixels.size() / texture.width != texture.height)
        return Problem{"texture", "must have from 1 to 4096 rows and columns, and a pixel for each place"};
    std::vector<std::byte> contents;
    Writer writer(contents);
    geometry::write_array<Pixel>(writer, texture.pixels);
    writer(texture.width);
    out = Asset::make(AssetKind::texture, contents);
    return {};
}

void geometry::check_texture(const Asset& asset) {
    std::uint32_t width = 0;
    pixels_of(asset, width);
}

Texture geometry::read_texture(const Asset& asset) {
    std::uint32_t width = 0;
    const std::span<const Pixel> pixels = pixels_of(asset, width);
    return {width, static_cast<std::uint32_t>(pixels.size() / width), {pixels.begin(), pixels.end()}};
}

Texture geometry::halved(const Texture& texture) {
    Texture half{std::max(texture.width / 2, 1U), std::max(texture.height / 2, 1U)};
    half.pixels.reserve(std::size_t{half.width} * half.height);
    for (std::uint32_t y = 0; y < half.height; ++y) {
        for (std::uint32_t x = 0; x < half.width; ++x) {
            std::array<unsigned, 4> sums{2, 2, 2, 2};
            for (std::uint32_t i = 0; i < 4; ++i) {
                const std::size_t row = std::min(2 * y + i / 2, texture.height - 1);
                const Pixel& pixel =
                    texture.pixels[row * texture.width + std::min(2 * x + i % 2, texture.width - 1)];
                for (std::size_t channel = 0; channel < 4; ++channel) sums[channel] += pixel[channel];
            }
            std::ranges::transform(sums, half.pixels.emplace_back().begin(),
                                   [](unsigned sum) { return static_cast<std::uint8_t>(sum / 4); });
        }
    }
    return half;
}

}  // namespace backstep
