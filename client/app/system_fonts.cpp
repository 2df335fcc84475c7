#include "app/system_fonts.hpp"

#include <fontconfig/fontconfig.h>
#include <stb_truetype.h>

#include <fstream>
#include <sstream>

namespace backstep::client {
namespace {

/// Each may have tens of megabytes.
constexpr std::size_t kMaxFonts = 6;

bool has_outline_for(FcPattern* font, ImWchar letter) {
    FcCharSet* letters = nullptr;
    FcBool coloured = FcFalse;
    FcPatternGetBool(font, FC_COLOR, 0, &coloured);
    return coloured == FcFalse && FcPatternGetCharSet(font, FC_CHARSET, 0, &letters) == FcResultMatch &&
           FcCharSetHasChar(letters, letter) == FcTrue;
}

}  // namespace

/// All fonts, those that best suit the user's language first.
struct SystemFonts::Catalogue {
    Catalogue() {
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

SystemFonts::SystemFonts() = default;
SystemFonts::~SystemFonts() = default;

FallbackFont* SystemFonts::load(int place) {
    const auto [entry, is_new] = tried_.try_emplace(place);
    FcPattern* pattern = catalogue_->all->fonts[place];
    if (FcChar8* path = nullptr; is_new && fonts_.size() < kMaxFonts &&
                                 FcPatternGetString(pattern, FC_FILE, 0, &path) == FcResultMatch) {
        std::ostringstream contents;
        contents << std::ifstream(reinterpret_cast<const char*>(path), std::ios::binary).rdbuf();
        FallbackFont font{std::move(contents).str()};
        FcPatternGetInteger(pattern, FC_INDEX, 0, &font.face);
        // Dear ImGui draws with stb_truetype too, and takes a font that it cannot read for a bug.
        const auto* bytes = reinterpret_cast<const unsigned char*>(font.file.data());
        const int start = font.file.size() > 16 ? stbtt_GetFontOffsetForIndex(bytes, font.face) : -1;
        if (stbtt_fontinfo parsed; start >= 0 && stbtt_InitFont(&parsed, bytes, start) != 0) {
            entry->second = fonts_.size();
            fonts_.push_back(std::move(font));
        }
    }
    const std::optional<std::size_t> index = entry->second;
    return index ? &fonts_[*index] : nullptr;
}

bool SystemFonts::cover(std::span<const ImWchar> letters) {
    bool found = false;
    for (; covered_ < letters.size(); ++covered_) {
        if (!catalogue_) catalogue_ = std::make_unique<Catalogue>();
        const ImWchar letter = letters[covered_];
        for (int place = 0; catalogue_->all && place < catalogue_->all->nfont; ++place) {
            FallbackFont* font =
                has_outline_for(catalogue_->all->fonts[place], letter) ? load(place) : nullptr;
            if (font == nullptr) continue;
            font->ranges.insert(font->ranges.begin(), 2, letter);
            found = true;
            break;
        }
    }
    return found;
}

}  // namespace backstep::client
