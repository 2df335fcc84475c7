#include "sumo.h"

#include <stdio.h>
#include <stdlib.h>

#define TRY(call)                                 \
    do {                                          \
        const backstep_status status = (call);    \
        if (status != BACKSTEP_OK) return status; \
    } while (0)

static const backstep_field fighter_fields[] = {
    BACKSTEP_FIELD(Fighter, body, U32),
    BACKSTEP_FIELD(Fighter, falls, U32),
    BACKSTEP_FIELD(Fighter, dash_wait, FLOAT),
};

static const backstep_field ring_fields[] = {
    BACKSTEP_FIELD(Ring, seed, U64),
    BACKSTEP_RECORDS(Ring, fighters, fighter_fields),
};

/* Shapes never change, so all threads may share them. */
static backstep_shape* platform;
static backstep_shape* ball;

static backstep_status start(void* user, void* state, backstep_world* world,
                             const backstep_match_setup* setup) {
    (void)user;
    ((Ring*)state)->seed = setup->seed;
    backstep_body_def def = BACKSTEP_INIT(backstep_body_def);
    TRY(backstep_default_body_def(&def));
    def.type = BACKSTEP_BODY_STATIC;
    def.shape = platform;
    def.pose.position.y = -0.5F;
    return backstep_body_add(world, &def, NULL);
}

static backstep_status enter(Ring* ring, backstep_world* world, int64_t tick, uint32_t slot) {
    const float angle = (float)(backstep_random(ring->seed, tick, slot) % 628) / 100;
    backstep_body_def def = BACKSTEP_INIT(backstep_body_def);
    TRY(backstep_default_body_def(&def));
    def.shape = ball;
    def.mass = 10;
    def.restitution = 0.5F;
    def.pose.position = (backstep_vec3){3 * backstep_cos(angle), 2, 3 * backstep_sin(angle)};
    return backstep_body_add(world, &def, &ring->fighters[slot].body);
}

static backstep_status push(Fighter* fighter, backstep_world* world, const backstep_input* input,
                            float seconds) {
    const float x = (float)(int8_t)input->held[0];
    const float z = (float)(int8_t)input->held[1];
    fighter->dash_wait = fighter->dash_wait > seconds ? fighter->dash_wait - seconds : 0;
    if ((input->pressed & SUMO_DASH) != 0 && fighter->dash_wait == 0) {
        fighter->dash_wait = 2;
        TRY(backstep_body_apply_impulse(world, fighter->body, (backstep_vec3){x / 2, 0, z / 2}));
    }
    return backstep_body_apply_force(world, fighter->body, (backstep_vec3){x, 0, z});
}

static backstep_status step(void* user, void* state, backstep_world* world, const backstep_step* order) {
    (void)user;
    Ring* ring = state;
    for (uint32_t slot = 0; slot < SUMO_SEATS; ++slot) {
        Fighter* fighter = &ring->fighters[slot];
        if (fighter->body != 0) {
            backstep_body body = BACKSTEP_INIT(backstep_body);
            TRY(backstep_body_get(world, fighter->body, &body));
            const int fell = body.pose.position.y < -5;
            if (fell || !order->present[slot]) {
                TRY(backstep_body_remove(world, fighter->body));
                *fighter = (Fighter){0, order->present[slot] ? fighter->falls + 1 : 0, 0};
            }
            if (fell) {
                const backstep_effect splash = {sizeof splash, 0, slot, 0, body.pose.position, 1};
                TRY(backstep_step_add_effect(order, &splash));
            }
        }
        if (!order->present[slot]) continue;
        if (fighter->body == 0) TRY(enter(ring, world, order->tick, slot));
        TRY(push(fighter, world, &order->inputs[slot], order->tick_seconds));
    }
    return backstep_world_step(world);
}

static uint8_t axis_byte(float axis) {
    return (uint8_t)(int)(127 * (axis < -1 ? -1 : axis > 1 ? 1 : axis));
}

void sumo_steer(backstep_input* input, float x, float z) {
    input->held[0] = axis_byte(x);
    input->held[1] = axis_byte(z);
}

/* It makes for the middle, where the others are. */
static void bot(void* user, backstep_state state, uint32_t slot, uint64_t random, backstep_input* input) {
    (void)user;
    const uint32_t id = ((const Ring*)state.fields)->fighters[slot].body;
    backstep_body body = BACKSTEP_INIT(backstep_body);
    if (id == 0 || backstep_body_get(state.world, id, &body) != BACKSTEP_OK) return;
    sumo_steer(input, -body.pose.position.x, -body.pose.position.z);
    if (random % 60 == 0) input->pressed = SUMO_DASH;
}

static backstep_bool valid(void* user, backstep_state state) {
    (void)user;
    const Ring* ring = state.fields;
    for (int slot = 0; slot < SUMO_SEATS; ++slot) {
        if (!backstep_body_exists(state.world, ring->fighters[slot].body)) return 0;
    }
    return 1;
}

/* Where a name says "player 2", people read that player's own. */
static void body_name(void* user, backstep_state state, uint32_t id, char* text, size_t capacity) {
    (void)user;
    const Ring* ring = state.fields;
    for (int slot = 0; slot < SUMO_SEATS && id != 0; ++slot) {
        if (ring->fighters[slot].body == id) (void)snprintf(text, capacity, "ball of player %d", slot);
    }
}

static backstep_status create(backstep_game** game) {
    TRY(backstep_shape_create_cylinder(5, 0.5F, &platform));
    TRY(backstep_shape_create_sphere(0.5F, &ball));
    backstep_game_def def = BACKSTEP_INIT(backstep_game_def);
    TRY(backstep_default_game_def(&def));
    def.name = "sumo";
    def.revision = 1;
    def.held_bytes = 2;
    def.seats = SUMO_SEATS;
    def.state_size = sizeof(Ring);
    def.fields = ring_fields;
    def.field_count = BACKSTEP_COUNT_OF(ring_fields);
    def.has_world = 1;
    def.start = start;
    def.step = step;
    def.bot = bot;
    def.valid = valid;
    def.body_name = body_name;
    return backstep_game_create(&def, game);
}

backstep_game* sumo_game(void) {
    static backstep_game* game;
    if (game == NULL && create(&game) != BACKSTEP_OK) {
        (void)fprintf(stderr, "sumo: %s\n", backstep_last_error());
        exit(1);
    }
    return game;
}
