#include "netcode/server/input_buffer.hpp"

namespace backstep::netcode {

InputBuffer::Timing InputBuffer::add(Tick tick, const Input& input, Tick next_tick) {
    if ((newest_ && tick <= *newest_) || tick >= next_tick + waiting_.capacity()) return Timing::ignored;
    newest_ = tick;
    if (tick < next_tick) {
        apply(input);
        return Timing::late;
    }
    waiting_.put(tick) = input;
    return Timing::on_time;
}

void InputBuffer::apply(const Input& input) {
    hold(input);
    for (std::size_t button = 0; button < owed_presses_.size(); ++button) {
        if ((input.pressed >> button & 1) != 0 && owed_presses_[button] < kMaxOwedPresses)
            ++owed_presses_[button];
    }
}

bool InputBuffer::advance(Tick tick) {
    if (const Input* due = waiting_.find(tick)) apply(*due);
    return held_.has_value();
}

Input InputBuffer::take() {
    Input input = held_.value_or(Input{});
    for (std::size_t button = 0; button < owed_presses_.size(); ++button) {
        if (owed_presses_[button] == 0) continue;
        --owed_presses_[button];
        input.pressed |= static_cast<std::uint16_t>(1U << button);
    }
    return input;
}

}  // namespace backstep::netcode
