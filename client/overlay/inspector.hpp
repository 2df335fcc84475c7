#pragma once

#include "overlay/gui.hpp"
#include "overlay/match_log.hpp"

namespace backstep::client {

/// All about one desync: its cause, the fields that differ, and how the difference spread.
class Inspector {
public:
    enum class Exit : std::uint8_t { none, close, to_graphs };

    /// Fills `height`, and scrolls if that is too little.
    Exit draw(const ListedDesync& entry, float height, const Fonts& fonts);

    /// Those in the table.
    [[nodiscard]] std::span<const FieldDifference> differences(const ListedDesync& entry) const;
    /// The object that the camera should look at; or empty.
    [[nodiscard]] const std::string& watched() const { return watched_; }

private:
    void draw_fields(const ListedDesync& entry, const Fonts& fonts);
    void draw_object(const std::string& object, const Fonts& fonts);

    bool shows_later_tick_ = false;  ///< Though the first bad one is known as well.
    std::string watched_;
};

}  // namespace backstep::client
