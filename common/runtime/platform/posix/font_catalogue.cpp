#include "runtime/platform/font_catalogue.hpp"

#include <fontconfig/fontconfig.h>

namespace backstep::runtime {
namespace {

bool has_outline_for(FcPattern* font, char32_t letter) {
    FcCharSet* letters = nullptr;
    FcBool coloured = FcFalse;
    FcPatternGetBool(font, FC_COLOR, 0, &coloured);
    return coloured == FcFalse && FcPatternGetCharSet(font, FC_CHARSET, 0, &letters) == FcResultMatch &&
           FcCharSetHasChar(letters, letter) == FcTrue;
}

}  // namespace

/// All fonts, those that best suit the user's language first.
struct FontCatalogue::Fonts {
    Fonts() {
        const std::unique_ptr<FcPattern, decltype(&FcPatternDestroy)> wanted(
            FcNameParse(reinterpret_cast<const FcChar8*>("sans-serif")), FcPatternDestroy);
        FcConfigSubstitute(config.get(), wanted.get(), FcMatchPattern);
        FcDefaultSubstitute(wanted.get());
        FcResult result = FcResultNoMatch;
        all.reset(FcFontSort(config.get(), wanted.get(), FcFalse, nullptr, &result));
    }

    std::unique_ptr<FcConfig, decltype(&FcConfigDestroy)> config{FcInitLoadConfigAndFonts(), FcConfigDestroy};
    std::unique_ptr<FcFontSet, decltype(&FcFontSetDestroy)> all{nullptr, FcFontSetDestroy};
};

FontCatalogue::FontCatalogue() : fonts_(std::make_unique<Fonts>()) {}
FontCatalogue::~FontCatalogue() = default;

std::vector<FontFile> FontCatalogue::fonts_for(char32_t letter) const {
    std::vector<FontFile> found;
    for (int place = 0; fonts_->all && place < fonts_->all->nfont; ++place) {
        FcPattern* font = fonts_->all->fonts[place];
        FcChar8* path = nullptr;
        if (!has_outline_for(font, letter) || FcPatternGetString(font, FC_FILE, 0, &path) != FcResultMatch)
            continue;
        found.push_back({reinterpret_cast<const char*>(path)});
        FcPatternGetInteger(font, FC_INDEX, 0, &found.back().face);
    }
    return found;
}

}  // namespace backstep::runtime
