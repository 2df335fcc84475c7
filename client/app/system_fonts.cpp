#include "app/system_fonts.hpp"

#include <stb_truetype.h>

#include <fstream>
#include <sstream>

namespace backstep::client {
namespace {

/// Each may have tens of megabytes.
constexpr std::size_t kMaxFonts = 6;

/// Dear ImGui draws with stb_truetype too, and takes a font that it cannot read for a bug.
std::optional<stbtt_fontinfo> parse(const FallbackFont& font) {
    const auto* bytes = reinterpret_cast<const unsigned char*>(font.file.data());
    const int start = font.file.size() > 16 ? stbtt_GetFontOffsetForIndex(bytes, font.face) : -1;
    stbtt_fontinfo parsed{};
    return start >= 0 && stbtt_InitFont(&parsed, bytes, start) != 0 ? std::optional(parsed) : std::nullopt;
}

bool can_draw(const FallbackFont& font, ImWchar letter) {
    const std::optional<stbtt_fontinfo> parsed = parse(font);
    return parsed && stbtt_FindGlyphIndex(&*parsed, letter) != 0;
}

}  // namespace

FallbackFont* SystemFonts::load(const runtime::FontFile& file) {
    const auto [entry, is_new] = tried_.try_emplace(file);
    if (is_new && fonts_.size() < kMaxFonts) {
        std::ostringstream contents;
        contents << std::ifstream(file.path, std::ios::binary).rdbuf();
        FallbackFont font{std::move(contents).str(), file.face};
        if (parse(font)) {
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
        if (!catalogue_) catalogue_.emplace();
        const ImWchar letter = letters[covered_];
        for (const runtime::FontFile& file : catalogue_->fonts_for(letter)) {
            FallbackFont* font = load(file);
            if (font == nullptr || !can_draw(*font, letter)) continue;
            font->ranges.insert(font->ranges.begin(), 2, letter);
            found = true;
            break;
        }
    }
    return found;
}

}  // namespace backstep::client
