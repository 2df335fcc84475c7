#include "commands/isolation/foreign_machine.hpp"

#include "runtime/platform/disguise.hpp"

namespace backstep::commands {
namespace {

/// Below the caller's frame, where the step's variables will be.
[[gnu::noinline]] void soil_stack(float value) {
    std::array<float, 8192> leftovers;
    leftovers.fill(value);
    asm volatile("" : : "r"(leftovers.data()) : "memory");
}

}  // namespace

ForeignMachine::ForeignMachine(std::uint64_t seed) : random_(seed) {
    runtime::prepare_disguises();
    for (std::size_t round = 0; round < blocks_.size(); ++round) shuffle_heap();
}

/// Blocks of one size are freed in a random order, which is then the order of the step's own.
void ForeignMachine::shuffle_heap() {
    for (int change = 0; change < 32; ++change) {
        std::vector<std::byte>& block = blocks_[random_.below(static_cast<std::uint32_t>(blocks_.size()))];
        const std::uint32_t most = random_.chance(0.75F) ? 128 : 1024;
        block = std::vector<std::byte>(block.empty() ? 1 + random_.below(most) : 0);
    }
}

void ForeignMachine::step(Game& game, GameState& state, const TickInputs& inputs,
                          std::vector<Effect>& effects, bool other_maths) {
    struct Restore {
        ~Restore() { runtime::wear({}); }
    } const restore;
    shuffle_heap();
    runtime::wear({std::int64_t{random_.below(1'000'000'000)} * 100'003, other_maths});
    soil_stack(random_.between(0.5F, 2));
    game.step(state, inputs, effects);
}

std::string_view ForeignMachine::maths_function() {
    return runtime::disguised_function();
}

}  // namespace backstep::commands
