/* A client as an engine would embed it, with lines of text in place of a picture. It rolls in circles.
 * Usage: sumo-client HOST[:PORT] SECONDS */
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <threads.h>

#include "sumo.h"

/* What passes between the engine's thread and the client's. */
typedef struct Shared {
    _Atomic float heading;
    _Atomic float x, z;
    atomic_int splashes;
} Shared;

static void give_input(void* user, backstep_state state, uint32_t slot, backstep_input* input) {
    (void)state;
    (void)slot;
    const float heading = ((Shared*)user)->heading;
    sumo_steer(input, backstep_cos(heading), backstep_sin(heading));
}

static void present(void* user, const backstep_frame* frame) {
    const uint32_t id = ((const Ring*)frame->current.fields)->fighters[frame->self].body;
    backstep_body body = BACKSTEP_INIT(backstep_body);
    if (id == 0 || backstep_body_get(frame->current.world, id, &body) != BACKSTEP_OK) return;
    ((Shared*)user)->x = body.pose.position.x;
    ((Shared*)user)->z = body.pose.position.z;
}

static void count_effect(void* user, uint64_t id, uint32_t status, const backstep_effect* effect) {
    (void)id;
    (void)effect;
    if (status == BACKSTEP_EFFECT_CONFIRMED) ++((Shared*)user)->splashes;
}

int main(int argc, char** argv) {
    if (argc != 3) {
        (void)fputs("Usage: sumo-client HOST[:PORT] SECONDS\n", stderr);
        return 2;
    }
    Shared shared = {0};
    backstep_client_def def = BACKSTEP_INIT(backstep_client_def);
    backstep_default_client_def(&def);
    def.address = argv[1];
    def.duration = strtof(argv[2], NULL);
    def.user = &shared;
    def.input = give_input;
    def.present = present;
    def.effect = count_effect;

    backstep_client* client = NULL;
    backstep_status result = backstep_client_create(sumo_game(), &def, &client);
    backstep_client_status status = BACKSTEP_INIT(backstep_client_status);
    for (int frame = 0; result == BACKSTEP_OK; ++frame) {
        result = backstep_client_poll(client, &status);
        if (!status.running) break;
        shared.heading = (float)frame / 10;
        if (status.playing && frame % 30 == 0) {
            printf("tick %lld: at %.1f, %.1f; %d falls seen\n", (long long)status.tick, (double)shared.x,
                   (double)shared.z, (int)shared.splashes);
        }
        (void)thrd_sleep(&(struct timespec){.tv_nsec = 16000000}, NULL);
    }
    if (result == BACKSTEP_OK) result = backstep_client_finish(client);
    if (result != BACKSTEP_OK) (void)fprintf(stderr, "sumo-client: %s\n", backstep_last_error());
    backstep_client_destroy(client);
    return result == BACKSTEP_OK ? 0 : 1;
}
