#pragma once

#include <map>
#include <optional>

#include "overlay/gui.hpp"
#include "runtime/platform/font_catalogue.hpp"

namespace backstep::client {

/// Finds fonts for the letters that ours lack, such as Chinese, Japanese and Korean ones.
class SystemFonts {
public:
    /// `letters` may only have grown since the last call. True if a font was found for a new one.
    bool cover(std::span<const ImWchar> letters);
    [[nodiscard]] std::span<const FallbackFont> fonts() const { return fonts_; }

private:
    /// Null if that font cannot be drawn.
    FallbackFont* load(const runtime::FontFile& file);

    std::optional<runtime::FontCatalogue>
        catalogue_;  ///< Made for the first letter, since that takes a moment.
    std::vector<FallbackFont> fonts_;
    std::map<runtime::FontFile, std::optional<std::size_t>> tried_;  ///< Its place in `fonts_`.
    std::size_t covered_ = 0;
};

}  // namespace backstep::client
