#pragma once

#include "menu/menu_parts.hpp"
#include "runtime/platform/files.hpp"

namespace backstep::client {

/// The recordings in a folder as it was when this was made, the newest first.
class RecordingsPage {
public:
    explicit RecordingsPage(std::string folder);

    /// Returns the path of the one that was clicked, or an empty text.
    [[nodiscard]] std::string draw(const MenuPanel& panel, float list_height, const Fonts& fonts);

private:
    struct Entry {
        runtime::DatedFile file;
        std::optional<ListRow> row{};  ///< The file is opened once it is in sight.
    };

    std::string folder_;
    std::vector<Entry> entries_;
};

}  // namespace backstep::client
