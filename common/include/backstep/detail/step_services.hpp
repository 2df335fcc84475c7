// What a game from `define_game` keeps beside its Rules, and lends to each Step.
#pragma once

#include <backstep/program.hpp>

#include <algorithm>
#include <set>
#include <utility>

namespace backstep::detail {

class StepServices {
public:
    /// Further ones are dropped.
    static constexpr std::size_t kMaxWarnings = 100;

    explicit StepServices(const GameOptions& chosen) : options(chosen) {}

    void begin_step(std::span<const Region> predicted) {
        regions = predicted;
        culled = false;
        worlds_.clear();
        work = {};
    }
    /// Worlds are told apart by the order in which a step first uses them. A runner is only a cache, so a
    /// mix-up costs time alone.
    template <class World>
    typename World::Runner& runner_for(const World& world) {
        using Runner = typename World::Runner;
        const auto index = static_cast<std::size_t>(std::ranges::find(worlds_, &world) - worlds_.begin());
        if (index == worlds_.size()) worlds_.push_back(&world);
        if (index == runners_.size()) runners_.push_back(std::make_shared<Runner>(options.threads));
        list_ = [](const void* runner, std::vector<std::uint32_t>& ids) {
            static_cast<const Runner*>(runner)->stepper().list_simulated(ids);
        };
        return *static_cast<Runner*>(runners_[index].get());
    }
    void list_simulated(std::vector<std::uint32_t>& ids) const {
        if (!worlds_.empty()) list_(runners_.front().get(), ids);
    }

    void warn(Tick tick, const std::string& text) {
        if (text.empty() || warned_.size() == kMaxWarnings || !warned_.insert(text).second) return;
        warning_ += (warning_.empty() ? "tick " + std::to_string(tick) + ": " : "; ") + text;
    }
    std::string take_warning() { return std::exchange(warning_, {}); }

    GameOptions options;
    StepWork work;
    std::span<const Region> regions;
    bool culled = false;
    std::function<std::string(std::uint32_t)> name_body;

private:
    std::vector<const void*> worlds_;
    /// Without their type, so that a game without physics needs none.
    std::vector<std::shared_ptr<void>> runners_;
    void (*list_)(const void*, std::vector<std::uint32_t>&) = nullptr;
    std::set<std::string> warned_;
    std::string warning_;
};

}  // namespace backstep::detail
