/* Sumo: each player is a ball on a round platform, and pushes the others off. */
#ifndef SUMO_H
#define SUMO_H

#include <backstep.h>

enum { SUMO_SEATS = 8, SUMO_DASH = 1 };

typedef struct Fighter {
    uint32_t body; /* Zero, which is the platform, for a free seat. */
    uint32_t falls;
    float dash_wait;
} Fighter;

/* Beside the world, all that affects the next tick. */
typedef struct Ring {
    uint64_t seed;
    Fighter fighters[SUMO_SEATS];
} Ring;

/* Ends the program if it cannot be made. */
backstep_game* sumo_game(void);

/* The stick travels as two signed bytes. */
void sumo_steer(backstep_input* input, float x, float z);

#endif
