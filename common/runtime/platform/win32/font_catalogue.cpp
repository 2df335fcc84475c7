#include "runtime/platform/font_catalogue.hpp"

#include <algorithm>

#include "runtime/platform/win32/native.hpp"

namespace backstep::runtime {

struct FontCatalogue::Fonts {
    struct Font {
        const char* file;
        char32_t first;
        char32_t last;
        int language = LANG_NEUTRAL;
    };

    std::filesystem::path folder = std::filesystem::path(environment_value(L"WINDIR")) / "Fonts";
    std::vector<Font> all{{"msyh.ttc", 0x2E80, 0xFFEF, LANG_CHINESE},
                          {"YuGothR.ttc", 0x2E80, 0xFFEF, LANG_JAPANESE},
                          {"malgun.ttf", 0x1100, 0xFFEF, LANG_KOREAN},
                          {"segoeui.ttf", 0x250, 0x2E7F},
                          {"Nirmala.ttf", 0x900, 0xDFF},
                          {"LeelawUI.ttf", 0xE00, 0x17FF},
                          {"seguisym.ttf", 0x2000, 0x2E7F}};
};

FontCatalogue::FontCatalogue() : fonts_(std::make_unique<Fonts>()) {
    const int language = PRIMARYLANGID(GetUserDefaultUILanguage());
    std::ranges::stable_partition(fonts_->all,
                                  [&](const Fonts::Font& font) { return font.language == language; });
}

FontCatalogue::~FontCatalogue() = default;

std::vector<FontFile> FontCatalogue::fonts_for(char32_t letter) const {
    std::vector<FontFile> found;
    for (const Fonts::Font& font : fonts_->all) {
        if (letter >= font.first && letter <= font.last) found.push_back({fonts_->folder / font.file});
    }
    return found;
}

}  // namespace backstep::runtime
