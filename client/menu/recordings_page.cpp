#include "menu/recordings_page.hpp"

#include <backstep/error.hpp>

#include <fmt/core.h>

#include "base/text.hpp"
#include "overlay/wording.hpp"
#include "runtime/output/recording_file.hpp"

namespace backstep::client {
namespace {

ListRow row_for(const runtime::DatedFile& file) {
    const std::string name = clean_text(file.path.filename().string());
    const std::string size = fmt::format("{:.1f} MB", static_cast<double>(file.bytes) / 1e6);
    try {
        const netcode::Recording recording = runtime::open_recording(file.path.string());
        const RecordingInfo& info = recording.info();
        const auto ticks = static_cast<float>(recording.last_tick() - recording.first_tick());
        return {info.scene.empty() ? info.server_name : info.scene + ", " + info.server_name, name,
                clock_text(ticks / static_cast<float>(info.tick_rate)) + ", " + size,
                recording.complete() ? "" : "cut off"};
    } catch (const UsageError&) {
        return {name, "", size, "cannot be read"};
    }
}

}  // namespace

RecordingsPage::RecordingsPage(std::string folder) : folder_(std::move(folder)) {
    for (runtime::DatedFile& file : runtime::newest_files(folder_, R"([\s\S]*\.replay)"))
        entries_.push_back({std::move(file)});
}

std::string RecordingsPage::draw(const MenuPanel& panel, float list_height, const Fonts& fonts) {
    std::string chosen;
    ui::text(palette::kText, "Recordings", fonts.score);
    panel.list("recordings", list_height, [&] {
        for (Entry& entry : entries_) {
            const float width = MenuPanel::share(1);
            if (!entry.row && ImGui::IsRectVisible({width, ListRow::kHeight * fonts.scale}))
                entry.row = row_for(entry.file);
            const std::string path = entry.file.path.string();
            if (entry.row.value_or(ListRow()).draw(path, width, fonts)) chosen = path;
        }
    });
    ui::paragraph(palette::kQuietText,
                  (entries_.empty() ? "None yet. Tick Record before a match, or in its Esc menu. They go to "
                                    : "They are in ") +
                      clean_text(folder_, 400),
                  fonts.small);
    return chosen;
}

}  // namespace backstep::client
