// A game without a world, whose step adds up the commands.
#pragma once

#include "capi/handles.hpp"

namespace backstep::testing {

struct Purse {
    backstep_vec3 at;
    std::array<std::int16_t, 2> coins;
};
struct Bank {
    std::uint32_t paid;
    Purse purses[2];
};

inline const backstep_field kPurseFields[]{BACKSTEP_FIELD(Purse, at, VEC3),
                                           BACKSTEP_ARRAY(Purse, coins, I16)};
inline const backstep_field kBankFields[]{BACKSTEP_FIELD(Bank, paid, U32),
                                          BACKSTEP_RECORDS(Bank, purses, kPurseFields)};

inline backstep_game_def bank_def() {
    auto def = defaults(backstep_default_game_def);
    def.name = "bank";
    def.state_size = sizeof(Bank);
    def.fields = kBankFields;
    def.field_count = 2;
    def.start = [](void*, void* state, backstep_world*, const backstep_match_setup*) {
        static_cast<Bank*>(state)->purses[1].at.z = 2;
        return backstep_status{BACKSTEP_OK};
    };
    def.step = [](void*, void* state, backstep_world*, const backstep_step* step) {
        for (std::uint32_t i = 0; i < step->command_count; ++i)
            static_cast<Bank*>(state)->paid += static_cast<std::uint32_t>(step->commands[i]->payload.size);
        return backstep_status{BACKSTEP_OK};
    };
    def.check_command = [](void*, backstep_state, const backstep_command* command, char* text,
                           std::size_t capacity) {
        if (command->payload.size > 3) static_cast<void>(std::snprintf(text, capacity, "too dear"));
    };
    return def;
}

inline auto new_game(const backstep_game_def& def) {
    return make(backstep_game_destroy, backstep_game_create, &def);
}

}  // namespace backstep::testing
