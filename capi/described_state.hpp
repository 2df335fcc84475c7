#pragma once

#include <backstep/game.hpp>

#include "handles.hpp"
#include "layout.hpp"

namespace backstep::capi {

/// A C game's definition, with copies of all that it points to.
struct Rules {
    explicit Rules(const backstep_game_def& whole);

    backstep_game_def def;  ///< Its pointers, but for the callbacks and `user`, are not to be followed.
    Layout layout;
    GameIdentity identity;
    std::vector<std::string> scenes;
    std::vector<std::string> settings;
};

/// Calls `callback(arguments..., text, capacity)`, if there is one, and gives the text.
std::string ask_text(auto* callback, const auto&... arguments) {
    std::array<char, 512> text{};
    if (callback != nullptr) callback(arguments..., text.data(), text.size());
    text.back() = '\0';
    return text.data();
}

/// It has the hash, the snapshot and the names of a C++ State that lists its World first, and then the same
/// fields.
class DescribedState final : public GameState {
public:
    explicit DescribedState(std::shared_ptr<const Rules> rules);

    static const DescribedState& of(const GameState& state) {
        return static_cast<const DescribedState&>(state);
    }
    static DescribedState& of(GameState& state) { return static_cast<DescribedState&>(state); }

    /// For a callback, which may not change it. `handle` must outlast the call. One that is kept from call to
    /// call keeps its broad phase for queries.
    backstep_state show(backstep_world& handle) const;
    /// Empty if the game gives none. The next has "body 7" then.
    [[nodiscard]] std::string body_name(std::uint32_t id) const;
    [[nodiscard]] std::string named_body(std::uint32_t id) const;
    [[nodiscard]] std::span<std::byte> bytes() {
        return std::as_writable_bytes(std::span(words_)).first(rules_->layout.size());
    }
    [[nodiscard]] std::span<const std::byte> bytes() const {
        return std::as_bytes(std::span(words_)).first(rules_->layout.size());
    }

    void assign(const GameState& other) override;
    [[nodiscard]] std::uint64_t hash() const override;
    void save(std::vector<std::byte>& out) const override;
    void load(std::span<const std::byte> saved) override;
    void diff(const GameState& theirs, std::size_t limit, std::vector<FieldDifference>& out) const override;
    [[nodiscard]] float distance_m(const GameState& other) const override;
    std::optional<FieldName> inject_desync() override;
    [[nodiscard]] std::string find_invalid(const GameState* before) const override;
    void list_assets(std::vector<AssetRef>& out) const override;
    [[nodiscard]] bool saves_on_any_thread() const override { return true; }

    Tick tick = 0;
    std::int32_t tick_rate = 60;
    std::optional<physics::World> world;

private:
    struct alignas(16) Word {
        std::array<std::byte, 16> bytes{};
    };

    [[nodiscard]] bool valid() const;

    std::shared_ptr<const Rules> rules_;
    std::vector<Word> words_;
};

}  // namespace backstep::capi
