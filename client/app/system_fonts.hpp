#pragma once

#include <map>
#include <memory>
#include <optional>

#include "overlay/gui.hpp"

namespace backstep::client {

/// Finds fonts for the letters that ours lack, such as Chinese, Japanese and Korean ones, through Fontconfig.
class SystemFonts {
public:
    SystemFonts();
    ~SystemFonts();

    /// `letters` may only have grown since the last call. True if a font was found for a new one.
    bool cover(std::span<const ImWchar> letters);
    [[nodiscard]] std::span<const FallbackFont> fonts() const { return fonts_; }

private:
    struct Catalogue;

    /// Null if that font cannot be drawn.
    FallbackFont* load(int place);

    std::unique_ptr<Catalogue> catalogue_;  ///< Made for the first letter, since that takes a moment.
    std::vector<FallbackFont> fonts_;
    std::map<int, std::optional<std::size_t>> tried_;  ///< For a place in the catalogue, that in `fonts_`.
    std::size_t covered_ = 0;
};

}  // namespace backstep::client
