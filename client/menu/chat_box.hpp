#pragma once

#include <backstep/match.hpp>

#include <deque>
#include <set>

#include "base/time.hpp"
#include "overlay/gui.hpp"

namespace backstep::client {

/// The chat over the scene: its recent lines, which fade, or while the player types, all of them.
class ChatBox {
public:
    /// Older lines are dropped.
    static constexpr std::size_t kMaxLines = 200;
    static constexpr Micros kLineTime = 10 * kSecond;

    void add(ChatLine line, Micros now);
    /// Whoever has written one of the lines, but for the server.
    [[nodiscard]] std::set<std::string> speakers() const;

    [[nodiscard]] bool typing() const { return typing_; }
    void open() { typing_ = just_opened_ = true; }
    /// Drops what was typed.
    void close();
    /// At the bottom left of the top left `area` of the window. Enter gives the line to `say`, and the box
    /// stays open with it if that returns false.
    void draw(const std::function<bool(std::string_view)>& say, Micros now, Vec2 area, const Fonts& fonts);

private:
    struct Entry {
        ChatLine line;
        Micros time = 0;
    };

    void draw_recent(Micros now, const Fonts& fonts) const;
    void draw_history(float height, const Fonts& fonts);
    void draw_line_being_typed(const std::function<bool(std::string_view)>& say);

    std::deque<Entry> entries_;
    std::string draft_;
    bool typing_ = false;
    bool just_opened_ = false;
};

}  // namespace backstep::client
