// By Fontconfig, or on Windows from the fonts that it comes with. Only the client links it.
#pragma once

#include <filesystem>
#include <memory>
#include <vector>

namespace backstep::runtime {

struct FontFile {
    std::filesystem::path path;
    int face = 0;

    auto operator<=>(const FontFile&) const = default;
};

/// The system's fonts. It takes a moment to make.
class FontCatalogue {
public:
    FontCatalogue();
    ~FontCatalogue();

    /// Those that should have an outline for the letter, the best for the user's language first.
    [[nodiscard]] std::vector<FontFile> fonts_for(char32_t letter) const;

private:
    struct Fonts;
    std::unique_ptr<Fonts> fonts_;
};

}  // namespace backstep::runtime
