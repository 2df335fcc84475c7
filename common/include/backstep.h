/* Backstep for C, and for any language that can call it. docs/c-api.md has the rules and examples. Each
 * function does what its namesake in the C++ headers does, whose comments have the details and the limits.
 *
 * - A call that fails returns another status than BACKSTEP_OK, and backstep_last_error says why.
 * - Set a struct's `struct_size` before you pass it, to read or to write. BACKSTEP_INIT does. A later release
 *   only adds members at the end, and gives them defaults. In an array, the first one's size counts for all.
 * - A function that lists things fills up to `capacity` of them, and sets `*count` to how many there are.
 * - Nothing keeps a pointer that you pass, but for callbacks and `user`.
 * - A handle belongs to one thread at a time. So does a world together with all its copies.
 * - Text is UTF-8. Lengths are metres, times seconds, masses kilograms and angles radians. Up is +y.
 */
#ifndef BACKSTEP_H
#define BACKSTEP_H

#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(BACKSTEP_BUILDING_C_API)
#define BACKSTEP_API __declspec(dllexport)
#else
#define BACKSTEP_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* backstep_body_def def = BACKSTEP_INIT(backstep_body_def); */
#define BACKSTEP_INIT(type) \
    { sizeof(type) }

/* ---- Errors and basics ---- */

typedef int32_t backstep_status;
enum {
    BACKSTEP_OK = 0,
    BACKSTEP_INVALID_ARGUMENT =
        1,                  /* A null pointer, a missing body, a value out of range. Nothing has changed. */
    BACKSTEP_BAD_DATA = 2,  /* Bytes that are not what their format allows. */
    BACKSTEP_BAD_USAGE = 3, /* A wrong option, address or file: tell the user. */
    BACKSTEP_OUT_OF_MEMORY = 4,
    BACKSTEP_FAILED = 5 /* Anything else, such as a server that does not answer. */
};

/* Zero or one. */
typedef uint32_t backstep_bool;

/* Of the latest call on this thread that failed. It lasts until the next one does. */
BACKSTEP_API const char* backstep_last_error(void);
/* For a callback: `return backstep_fail(BACKSTEP_BAD_USAGE, "there is no such scene");` */
BACKSTEP_API backstep_status backstep_fail(backstep_status status, const char* message);
/* Such as "0.1.0". */
BACKSTEP_API const char* backstep_version(void);

typedef struct backstep_vec3 {
    float x, y, z;
} backstep_vec3;

/* No rotation is {0, 0, 0, 1}. */
typedef struct backstep_quat {
    float x, y, z, w;
} backstep_quat;

typedef struct backstep_pose {
    backstep_vec3 position;
    backstep_quat orientation;
} backstep_pose;

/* These give the same bits on every platform, which the C library's do not. */
BACKSTEP_API float backstep_sin(float angle);
BACKSTEP_API float backstep_cos(float angle);
BACKSTEP_API float backstep_atan2(float y, float x);
/* The random bits of one object on one tick. */
BACKSTEP_API uint64_t backstep_random(uint64_t seed, int64_t tick, uint64_t object);

/* ---- Shapes ---- */

/* It never changes, so any thread may use it. A body does not need it to last. */
typedef struct backstep_shape backstep_shape;

enum {
    BACKSTEP_SHAPE_BOX,
    BACKSTEP_SHAPE_SPHERE,
    BACKSTEP_SHAPE_CAPSULE,
    BACKSTEP_SHAPE_HULL,
    BACKSTEP_SHAPE_CYLINDER,
    BACKSTEP_SHAPE_COMPOUND,
    BACKSTEP_SHAPE_MESH,
    BACKSTEP_SHAPE_HEIGHT_FIELD
};

typedef struct backstep_part {
    uint32_t struct_size;
    float relative_density;
    const backstep_shape* shape; /* A convex one. */
    backstep_pose pose;
} backstep_part;

BACKSTEP_API backstep_status backstep_shape_create_box(backstep_vec3 half_extents, backstep_shape** shape);
BACKSTEP_API backstep_status backstep_shape_create_sphere(float radius, backstep_shape** shape);
BACKSTEP_API backstep_status backstep_shape_create_capsule(float radius, float half_height,
                                                           backstep_shape** shape);
BACKSTEP_API backstep_status backstep_shape_create_cylinder(float radius, float half_height,
                                                            backstep_shape** shape);
BACKSTEP_API backstep_status backstep_shape_create_hull(const backstep_vec3* points, size_t count,
                                                        backstep_shape** shape);
BACKSTEP_API backstep_status backstep_shape_create_compound(const backstep_part* parts, size_t count,
                                                            backstep_shape** shape);
/* `indices` has three for each triangle. */
BACKSTEP_API backstep_status backstep_shape_create_mesh(const backstep_vec3* positions, size_t position_count,
                                                        const uint32_t* indices, size_t triangle_count,
                                                        backstep_shape** shape);
/* Rows along z of heights along x. */
BACKSTEP_API backstep_status backstep_shape_create_height_field(const float* heights, uint32_t columns,
                                                                uint32_t rows, float size_x, float size_z,
                                                                backstep_shape** shape);
/* Like each `destroy`, it takes null. */
BACKSTEP_API void backstep_shape_destroy(backstep_shape* shape);

/* ---- Worlds ---- */

/* One that a callback is given lasts for that call. */
typedef struct backstep_world backstep_world;

typedef struct backstep_world_def {
    uint32_t struct_size;
    backstep_vec3 gravity;
    uint32_t tick_rate; /* Zero: 60, or as it was. A match's world has the match's. */
    uint32_t substeps;
    backstep_bool sleep;
    uint32_t threads; /* For the step. Their number changes no result. */
} backstep_world_def;

enum { BACKSTEP_CONTACT_BEGIN, BACKSTEP_CONTACT_END, BACKSTEP_CONTACT_HIT, BACKSTEP_JOINT_BROKE };

typedef struct backstep_contact_event {
    uint32_t struct_size;
    uint32_t kind;
    backstep_bool sensor;
    uint32_t a, b;
    backstep_vec3 point;
    backstep_vec3 normal;
    float approach_speed;
    uint32_t part_a, part_b;
    uint32_t joint;
} backstep_contact_event;

/* Each `backstep_default_` fills a struct whose `struct_size` is set. */
BACKSTEP_API backstep_status backstep_default_world_def(backstep_world_def* def);
/* `def` may be null. */
BACKSTEP_API backstep_status backstep_world_create(const backstep_world_def* def, backstep_world** world);
BACKSTEP_API void backstep_world_destroy(backstep_world* world);
BACKSTEP_API backstep_status backstep_world_configure(backstep_world* world, const backstep_world_def* def);
/* One tick. After a rollback it simulates only the islands that differ from that tick's last run. */
BACKSTEP_API backstep_status backstep_world_step(backstep_world* world);
/* Those of the latest step. */
BACKSTEP_API backstep_status backstep_world_get_events(const backstep_world* world,
                                                       backstep_contact_event* events, size_t capacity,
                                                       size_t* count);
BACKSTEP_API backstep_status backstep_world_get_tick(const backstep_world* world, int64_t* tick);
BACKSTEP_API backstep_status backstep_world_hash(const backstep_world* world, uint64_t* hash);
/* Both the save and the restore of a rollback. It costs what differs between the two. */
BACKSTEP_API backstep_status backstep_world_copy(backstep_world* to, const backstep_world* from);
/* For a file or another machine, with its meshes. It writes nothing unless `capacity` is at least `*size`. */
BACKSTEP_API backstep_status backstep_world_save(const backstep_world* world, void* bytes, size_t capacity,
                                                 size_t* size);
/* The bytes may be anyone's. If it fails, the world is as it was. */
BACKSTEP_API backstep_status backstep_world_load(backstep_world* world, const void* bytes, size_t size);

/* ---- Bodies ---- */

#define BACKSTEP_NO_BODY 0xFFFFFFFFU

enum { BACKSTEP_BODY_DYNAMIC, BACKSTEP_BODY_STATIC, BACKSTEP_BODY_KINEMATIC };
enum {
    BACKSTEP_LOCK_X = 1,
    BACKSTEP_LOCK_Y = 2,
    BACKSTEP_LOCK_Z = 4,
    BACKSTEP_LOCK_TURN_X = 8,
    BACKSTEP_LOCK_TURN_Y = 16,
    BACKSTEP_LOCK_TURN_Z = 32
};

typedef struct backstep_body_def {
    uint32_t struct_size;
    uint32_t type;
    const backstep_shape* shape; /* Null: a cube of one metre. */
    uint64_t user;
    backstep_pose pose;
    backstep_vec3 velocity;
    backstep_vec3 angular_velocity;
    float density;
    float mass; /* Zero: by the density. */
    float friction;
    float restitution;
    float rolling_resistance;
    float linear_damping;
    float angular_damping;
    float gravity_scale;
    uint32_t layers;
    uint32_t collides_with;
    uint32_t locks;
    backstep_bool sensor;
    backstep_bool asleep;
    backstep_bool soft;
    backstep_vec3 shape_offset;
    backstep_bool has_centre_of_mass;
    backstep_vec3 centre_of_mass;
} backstep_body_def;

typedef struct backstep_body {
    uint32_t struct_size;
    uint32_t id;
    uint64_t user;
    backstep_pose pose;
    backstep_vec3 velocity;
    backstep_vec3 angular_velocity;
    backstep_bool asleep;
    uint32_t type;
    uint32_t shape_kind;
    backstep_vec3 size; /* Half that of its shape; for a capsule, the radius and the half height. */
    float mass;
} backstep_body;

BACKSTEP_API backstep_status backstep_default_body_def(backstep_body_def* def);
/* It takes the lowest free id, which is the same on every machine. `id` may be null, here and below. */
BACKSTEP_API backstep_status backstep_body_add(backstep_world* world, const backstep_body_def* def,
                                               uint32_t* id);
/* Also for a character or a vehicle. */
BACKSTEP_API backstep_status backstep_body_remove(backstep_world* world, uint32_t id);
BACKSTEP_API backstep_bool backstep_body_exists(const backstep_world* world, uint32_t id);
BACKSTEP_API backstep_status backstep_body_get(const backstep_world* world, uint32_t id, backstep_body* body);
/* By rising id. */
BACKSTEP_API backstep_status backstep_world_get_bodies(const backstep_world* world, backstep_body* bodies,
                                                       size_t capacity, size_t* count);
BACKSTEP_API backstep_status backstep_body_set_velocity(backstep_world* world, uint32_t id,
                                                        backstep_vec3 velocity);
BACKSTEP_API backstep_status backstep_body_set_angular_velocity(backstep_world* world, uint32_t id,
                                                                backstep_vec3 velocity);
BACKSTEP_API backstep_status backstep_body_apply_impulse(backstep_world* world, uint32_t id,
                                                         backstep_vec3 impulse);
BACKSTEP_API backstep_status backstep_body_apply_impulse_at(backstep_world* world, uint32_t id,
                                                            backstep_vec3 impulse, backstep_vec3 point);
BACKSTEP_API backstep_status backstep_body_apply_angular_impulse(backstep_world* world, uint32_t id,
                                                                 backstep_vec3 impulse);
BACKSTEP_API backstep_status backstep_body_apply_force(backstep_world* world, uint32_t id,
                                                       backstep_vec3 force);
BACKSTEP_API backstep_status backstep_body_apply_force_at(backstep_world* world, uint32_t id,
                                                          backstep_vec3 force, backstep_vec3 point);
BACKSTEP_API backstep_status backstep_body_apply_torque(backstep_world* world, uint32_t id,
                                                        backstep_vec3 torque);
/* Only for a kinematic body. */
BACKSTEP_API backstep_status backstep_body_move_to(backstep_world* world, uint32_t id, backstep_pose target,
                                                   uint32_t ticks);
BACKSTEP_API backstep_status backstep_body_teleport(backstep_world* world, uint32_t id, backstep_pose pose);
BACKSTEP_API backstep_status backstep_body_wake(backstep_world* world, uint32_t id);

/* ---- Joints ---- */

enum {
    BACKSTEP_JOINT_HINGE,
    BACKSTEP_JOINT_BALL,
    BACKSTEP_JOINT_DISTANCE,
    BACKSTEP_JOINT_WELD,
    BACKSTEP_JOINT_SLIDER,
    BACKSTEP_JOINT_WHEEL
};

/* Anchors and axes are in the world's frame. */
typedef struct backstep_joint_def {
    uint32_t struct_size;
    uint32_t type;
    uint32_t a, b;
    backstep_vec3 anchor;
    backstep_vec3 anchor_b;
    backstep_vec3 axis;
    backstep_bool limited;
    float lower_angle, upper_angle;
    float lower_travel, upper_travel;
    float cone_angle;
    backstep_vec3 cone_axis; /* Zero: `axis`. */
    float motor_speed;
    float max_motor_torque;
    float max_motor_force;
    float length; /* Zero: the distance between the anchors. */
    float spring_hz;
    float spring_damping_ratio;
    backstep_vec3 travel_axis;
    float steer_angle;
    backstep_bool servo;
    float target;
    backstep_quat target_rotation; /* All zero: as it is now. */
    float break_force;
    float break_torque;
    backstep_bool collide;
} backstep_joint_def;

typedef struct backstep_joint {
    uint32_t struct_size;
    uint32_t type;
    uint32_t a, b;
    backstep_vec3 force;
    backstep_vec3 torque;
    float angle;  /* Of a hinge or a wheel. */
    float travel; /* Of a slider or a wheel. */
} backstep_joint;

BACKSTEP_API backstep_status backstep_default_joint_def(backstep_joint_def* def);
BACKSTEP_API backstep_status backstep_joint_add(backstep_world* world, const backstep_joint_def* def,
                                                uint32_t* id);
BACKSTEP_API backstep_status backstep_joint_remove(backstep_world* world, uint32_t id);
BACKSTEP_API backstep_status backstep_joint_get(const backstep_world* world, uint32_t id,
                                                backstep_joint* joint);
BACKSTEP_API backstep_status backstep_joint_set_motor(backstep_world* world, uint32_t id, float speed,
                                                      float max_torque);
BACKSTEP_API backstep_status backstep_joint_set_spring(backstep_world* world, uint32_t id, float hz,
                                                       float damping_ratio);
BACKSTEP_API backstep_status backstep_joint_set_target(backstep_world* world, uint32_t id, float target);
BACKSTEP_API backstep_status backstep_joint_set_target_rotation(backstep_world* world, uint32_t id,
                                                                backstep_quat target);
BACKSTEP_API backstep_status backstep_joint_set_steering(backstep_world* world, uint32_t id, float angle);

/* ---- Characters, vehicles and ragdolls. Each is made of bodies, and has a body's id. ---- */

typedef struct backstep_character_def {
    uint32_t struct_size;
    float mass;
    uint64_t user;
    backstep_vec3 position; /* Of its feet. */
    backstep_vec3 facing;
    backstep_vec3 velocity;
    float gravity_scale;
    uint32_t layers;
    uint32_t collides_with;
    /* Its tuning. */
    float radius;
    float height;
    float crouch_height;
    float step_height;
    float max_slope;
    float acceleration;
    float air_acceleration;
    float push_force;
    float turn_speed;
} backstep_character_def;

enum { BACKSTEP_FOOTING_AIR, BACKSTEP_FOOTING_GROUND, BACKSTEP_FOOTING_STEEP };

typedef struct backstep_character {
    uint32_t struct_size;
    uint32_t footing;
    backstep_bool crouched;
    uint32_t ground;
    backstep_vec3 ground_point;
    backstep_vec3 ground_normal;
    backstep_vec3 ground_velocity;
} backstep_character;

BACKSTEP_API backstep_status backstep_default_character_def(backstep_character_def* def);
BACKSTEP_API backstep_status backstep_character_add(backstep_world* world, const backstep_character_def* def,
                                                    uint32_t* id);
/* Only the tuning counts. */
BACKSTEP_API backstep_status backstep_character_tune(backstep_world* world, uint32_t id,
                                                     const backstep_character_def* def);
BACKSTEP_API backstep_status backstep_character_get(const backstep_world* world, uint32_t id,
                                                    backstep_character* character);
BACKSTEP_API backstep_status backstep_character_walk(backstep_world* world, uint32_t id,
                                                     backstep_vec3 velocity);
/* `jumped`, which may be null, says whether it was on the ground. */
BACKSTEP_API backstep_status backstep_character_jump(backstep_world* world, uint32_t id, float speed,
                                                     backstep_bool* jumped);
BACKSTEP_API backstep_status backstep_character_crouch(backstep_world* world, uint32_t id,
                                                       backstep_bool crouched);
BACKSTEP_API backstep_status backstep_character_face(backstep_world* world, uint32_t id,
                                                     backstep_vec3 direction);

typedef struct backstep_wheel_def {
    uint32_t struct_size;
    backstep_vec3 position;
    float radius;
    float width;
    float travel;
    float spring_hz;
    float damping_ratio;
    float grip;
    float steer;
    float drive;
    float brake;
    float handbrake;
} backstep_wheel_def;

/* It faces its own +x. */
typedef struct backstep_vehicle_def {
    uint32_t struct_size;
    uint32_t wheel_count;
    const backstep_wheel_def* wheels; /* Null: a car's four. */
    const backstep_body_def* chassis; /* Null: a car's. The pose and the velocity below replace its own. */
    backstep_pose pose;
    backstep_vec3 velocity;
    /* Its tuning. */
    float acceleration;
    float power_per_kg;
    float top_speed;
    float reverse_speed;
    float braking;
    float drag;
    float max_steer;
    float cornering;
    float steer_speed;
    float anti_roll;
} backstep_vehicle_def;

typedef struct backstep_wheel {
    uint32_t struct_size;
    backstep_pose pose; /* In the vehicle's frame. Its own y is the axle. */
    float radius;
    float width;
    float compression;
    float steer_angle;
    float spin_speed;
    float skid_speed;
    uint32_t ground;
    backstep_vec3 ground_point;
    backstep_vec3 force;
} backstep_wheel;

BACKSTEP_API backstep_status backstep_default_wheel_def(backstep_wheel_def* def);
BACKSTEP_API backstep_status backstep_default_vehicle_def(backstep_vehicle_def* def);
BACKSTEP_API backstep_status backstep_vehicle_add(backstep_world* world, const backstep_vehicle_def* def,
                                                  uint32_t* id);
/* Only the tuning counts. */
BACKSTEP_API backstep_status backstep_vehicle_tune(backstep_world* world, uint32_t id,
                                                   const backstep_vehicle_def* def);
BACKSTEP_API backstep_status backstep_vehicle_tune_wheel(backstep_world* world, uint32_t id, uint32_t index,
                                                         const backstep_wheel_def* def);
/* They hold until they are set again. */
BACKSTEP_API backstep_status backstep_vehicle_drive(backstep_world* world, uint32_t id, float throttle,
                                                    float steer, float brake, float handbrake);
BACKSTEP_API backstep_status backstep_vehicle_get_wheels(const backstep_world* world, uint32_t id,
                                                         backstep_wheel* wheels, size_t capacity,
                                                         size_t* count);

#define BACKSTEP_RAGDOLL_BODIES 11

typedef struct backstep_ragdoll_def {
    uint32_t struct_size;
    float mass;
    uint64_t user;
    backstep_pose pose; /* Of its feet. */
    backstep_vec3 velocity;
    float height;
    float friction;
    float stiffness;
    uint32_t layers;
    uint32_t collides_with;
} backstep_ragdoll_def;

BACKSTEP_API backstep_status backstep_default_ragdoll_def(backstep_ragdoll_def* def);
/* Its bodies have ids in a row. Remove each to remove it. */
BACKSTEP_API backstep_status backstep_ragdoll_add(backstep_world* world, const backstep_ragdoll_def* def,
                                                  uint32_t* first_body);

/* ---- Queries. `filter` may be null. ---- */

typedef struct backstep_filter {
    uint32_t struct_size;
    uint32_t layers;
    uint32_t ignored; /* A body. */
    backstep_bool sensors;
} backstep_filter;

typedef struct backstep_hit {
    uint32_t struct_size;
    uint32_t body;
    float distance; /* For an overlap, minus its depth. */
    backstep_vec3 point;
    backstep_vec3 normal;
    uint32_t part;
} backstep_hit;

BACKSTEP_API backstep_status backstep_default_filter(backstep_filter* filter);
/* The nearest first. With a `capacity` of one, these two look no further, and `*count` is at most one. */
BACKSTEP_API backstep_status backstep_cast_ray(const backstep_world* world, backstep_vec3 origin,
                                               backstep_vec3 travel, const backstep_filter* filter,
                                               backstep_hit* hits, size_t capacity, size_t* count);
BACKSTEP_API backstep_status backstep_cast_shape(const backstep_world* world, const backstep_shape* shape,
                                                 backstep_pose pose, backstep_vec3 travel,
                                                 const backstep_filter* filter, backstep_hit* hits,
                                                 size_t capacity, size_t* count);
/* The bodies that are no farther from the shape than `within`. With zero, those that it overlaps. */
BACKSTEP_API backstep_status backstep_find_near(const backstep_world* world, const backstep_shape* shape,
                                                backstep_pose pose, float within,
                                                const backstep_filter* filter, backstep_hit* hits,
                                                size_t capacity, size_t* count);

/* ---- A game ---- */

#define BACKSTEP_NO_SLOT 0xFFFFU

enum {
    BACKSTEP_FIELD_U8,
    BACKSTEP_FIELD_I8,
    BACKSTEP_FIELD_U16,
    BACKSTEP_FIELD_I16,
    BACKSTEP_FIELD_U32,
    BACKSTEP_FIELD_I32,
    BACKSTEP_FIELD_U64,
    BACKSTEP_FIELD_I64,
    BACKSTEP_FIELD_FLOAT,
    BACKSTEP_FIELD_DOUBLE,
    BACKSTEP_FIELD_BOOL, /* One byte, as C's own. */
    BACKSTEP_FIELD_VEC3,
    BACKSTEP_FIELD_QUAT,
    BACKSTEP_FIELD_RECORD
};

/* A member of the state, or of a record in it. A list goes by rising offset, and covers every byte: where a
 * compiler would put padding, add a member. So none can be forgotten. */
typedef struct backstep_field {
    uint32_t struct_size;
    uint32_t type;
    const char* name;
    uint32_t offset;
    uint32_t size;  /* Of all of the member. */
    uint32_t count; /* Of an array's elements; else zero. */
    uint32_t field_count;
    const struct backstep_field* fields; /* A record's. */
} backstep_field;

#define BACKSTEP_COUNT_OF(array) ((uint32_t)(sizeof(array) / sizeof((array)[0])))
#define BACKSTEP_DESCRIBE(parent, member, type, count, field_count, fields)                            \
    {                                                                                                  \
        sizeof(backstep_field), type, #member, offsetof(parent, member), sizeof(((parent*)0)->member), \
            count, field_count, fields                                                                 \
    }
#define BACKSTEP_FIELD(parent, member, type) \
    BACKSTEP_DESCRIBE(parent, member, BACKSTEP_FIELD_##type, 0, 0, NULL)
#define BACKSTEP_ARRAY(parent, member, type) \
    BACKSTEP_DESCRIBE(parent, member, BACKSTEP_FIELD_##type, BACKSTEP_COUNT_OF(((parent*)0)->member), 0, NULL)
#define BACKSTEP_RECORD(parent, member, list) \
    BACKSTEP_DESCRIBE(parent, member, BACKSTEP_FIELD_RECORD, 0, BACKSTEP_COUNT_OF(list), list)
#define BACKSTEP_RECORDS(parent, member, list)                                                        \
    BACKSTEP_DESCRIBE(parent, member, BACKSTEP_FIELD_RECORD, BACKSTEP_COUNT_OF(((parent*)0)->member), \
                      BACKSTEP_COUNT_OF(list), list)

typedef struct backstep_input {
    uint8_t held[14]; /* Sticks and held buttons. Past the game's `held_bytes`, they must be zero. */
    uint16_t pressed; /* A bit for each one-shot action. */
} backstep_input;

/* Bytes of the game's own. Any can arrive from the network. */
typedef struct backstep_payload {
    const char* type; /* Up to 24 lower-case letters, digits and '_'. */
    const void* bytes;
    size_t size;
} backstep_payload;

typedef struct backstep_command {
    uint32_t struct_size;
    uint32_t from; /* BACKSTEP_NO_SLOT: the server. */
    backstep_payload payload;
} backstep_command;

enum { BACKSTEP_PLAYER_JOINED, BACKSTEP_PLAYER_LEFT, BACKSTEP_PLAYER_LOST, BACKSTEP_PLAYER_RETURNED };

typedef struct backstep_player_event {
    uint32_t struct_size;
    uint32_t kind;
    uint32_t slot;
    const char* name;
    const char* key;
    backstep_payload data;
} backstep_player_event;

typedef struct backstep_visitor {
    uint32_t struct_size;
    uint32_t slot; /* BACKSTEP_NO_SLOT for a spectator. */
    const char* name;
    const char* key;
    const char* account; /* From its ticket. */
    backstep_payload data;
} backstep_visitor;

typedef struct backstep_effect {
    uint32_t struct_size;
    uint32_t kind, subject, other;
    backstep_vec3 position;
    float strength;
} backstep_effect;

typedef struct backstep_match_setup {
    uint32_t struct_size;
    uint32_t tick_rate;
    uint64_t seed;
    const char* scene;
    const char* const*
        settings; /* A value for each of the game's settings; null for one that is not given. */
} backstep_match_setup;

typedef struct backstep_step {
    uint32_t struct_size;
    uint32_t tick_rate;
    int64_t tick; /* From 1. */
    float tick_seconds;
    uint32_t seats;
    const uint8_t* present; /* One for each seat, as the inputs. */
    const backstep_input* inputs;
    const backstep_player_event* const* events;
    const backstep_command* const* commands;
    uint32_t event_count;
    uint32_t command_count;
    void* internal;
} backstep_step;

/* Something to show or play. A client's `effect` callback gets it. */
BACKSTEP_API backstep_status backstep_step_add_effect(const backstep_step* step,
                                                      const backstep_effect* effect);

/* A state as a callback sees it. `world` is null for a game without one. */
typedef struct backstep_state {
    const void* fields;
    const backstep_world* world;
} backstep_state;

/* The callbacks are called from several threads at once, and must not throw or jump out. Those that give a
 * text write it to `text`, with a zero at its end; it starts empty. */
typedef struct backstep_game_def {
    uint32_t struct_size;
    uint32_t revision; /* Raise it with each change to the step or the fields. */
    const char* name;
    uint32_t held_bytes;
    uint32_t seats;
    uint32_t state_size;
    uint32_t field_count;
    const backstep_field* fields;
    backstep_bool has_world;
    uint32_t default_port;
    const char* const* scenes;   /* The names of the built-in ones, and a null. May be null, as the next. */
    const char* const* settings; /* The keys that `--set` takes, and a null. */
    void* user;

    /* `state` is all zero, and the world is empty. Only a server calls it. */
    backstep_status (*start)(void* user, void* state, backstep_world* world,
                             const backstep_match_setup* setup);
    /* The result must depend on its arguments alone. It calls backstep_world_step itself. */
    backstep_status (*step)(void* user, void* state, backstep_world* world, const backstep_step* step);

    /* The rest may be null. */

    /* `input` starts as zero. Without a bot, the controls are worked at random. */
    void (*bot)(void* user, backstep_state state, uint32_t slot, uint64_t random, backstep_input* input);
    /* Refuses a snapshot that the step could not survive, such as one with an index out of range. */
    backstep_bool (*valid)(void* user, backstep_state state);
    /* For desync reports. */
    void (*body_name)(void* user, backstep_state state, uint32_t id, char* text, size_t capacity);
    /* On the server. A text refuses the player or the command, or ends the match with that result. */
    void (*admit)(void* user, const backstep_visitor* visitor, char* text, size_t capacity);
    void (*check_command)(void* user, backstep_state state, const backstep_command* command, char* text,
                          size_t capacity);
    void (*result)(void* user, backstep_state state, backstep_bool time_up, char* text, size_t capacity);
} backstep_game_def;

typedef struct backstep_game backstep_game;

BACKSTEP_API backstep_status backstep_default_game_def(backstep_game_def* def);
BACKSTEP_API backstep_status backstep_game_create(const backstep_game_def* def, backstep_game** game);
/* Its clients go on. */
BACKSTEP_API void backstep_game_destroy(backstep_game* game);

/* Each is a program's whole `main`: it takes over the stop signals, prints its errors, and gives the exit
 * status. The server has every option of backstep-server, and the commands are those of `backstep`. */
BACKSTEP_API int backstep_server_main(const backstep_game* game, int argc, char** argv);
BACKSTEP_API int backstep_commands_main(const backstep_game* game, int argc, char** argv);

/* ---- A client ---- */

/* The newest predicted tick. */
typedef struct backstep_frame {
    uint32_t struct_size;
    uint32_t self;
    int64_t tick;
    backstep_state previous;
    backstep_state current;
    backstep_state confirmed;
    /* On backstep_now. Draw `previous` at `due_time`, and `current` one `tick_period` later. */
    int64_t due_time;
    int64_t tick_period;
    uint32_t match; /* When it changes, the scene and the ticks start anew. */
    backstep_bool paused;
} backstep_frame;

enum { BACKSTEP_EFFECT_PREDICTED, BACKSTEP_EFFECT_CONFIRMED, BACKSTEP_EFFECT_CANCELLED };

/* A line of chat has the type "chat", and its text as the bytes. */
typedef struct backstep_message {
    uint32_t struct_size;
    uint32_t from;
    const char* name;
    backstep_payload payload;
    backstep_bool from_server;
} backstep_message;

/* A text that is null is empty. */
typedef struct backstep_client_def {
    uint32_t struct_size;
    backstep_bool spectate;
    const char* address; /* HOST, HOST:PORT or an invite. */
    const char* name;
    const char* password;
    const char* ticket;
    const char* server_key;
    const char* key_file;
    const char* cache_dir;
    const char* report_dir;
    const char* record_dir;
    const char* summary_path;
    const char* hash_log_path;
    backstep_payload data;
    uint32_t input_delay_ticks;
    uint32_t threads;
    float latency_ms, jitter_ms, loss_percent; /* Added, for testing. */
    float duration;                            /* Zero: no limit. */
    backstep_bool always_ready;
    void* user;

    /* Each may be null. These three run on the client's own thread: copy what you need, and do not wait. */

    /* Once for each tick. Without it, the game's bot plays. */
    void (*input)(void* user, backstep_state state, uint32_t slot, backstep_input* input);
    void (*present)(void* user, const backstep_frame* frame);
    /* Once as predicted, and then once as confirmed or cancelled, under one id. */
    void (*effect)(void* user, uint64_t id, uint32_t status, const backstep_effect* effect);

    /* These two run within backstep_client_poll. */

    void (*message)(void* user, const backstep_message* message);
    /* `refusal` is null if the step gets it, on `tick`. */
    void (*command_outcome)(void* user, uint32_t number, int64_t tick, const char* refusal);
} backstep_client_def;

enum {
    BACKSTEP_PHASE_PLAYING,
    BACKSTEP_PHASE_WAITING,
    BACKSTEP_PHASE_PAUSED,
    BACKSTEP_PHASE_ENDED,
    BACKSTEP_PHASE_LOADING
};

/* Its texts last until the next poll. */
typedef struct backstep_client_status {
    uint32_t struct_size;
    backstep_bool running; /* Once it is not, backstep_client_finish says why. */
    backstep_bool playing;
    float loaded_share;
    int64_t tick;
    uint32_t tick_rate;
    uint32_t self;
    float rtt_ms;
    uint32_t desyncs;
    uint32_t phase;
    uint32_t seats;
    const char* const* names; /* One for each seat; empty for a free one. */
    const char* server_name;
    const char* server_key;
    const char* own_key;
    const char* scene;
    const char* result;
} backstep_client_status;

typedef struct backstep_client backstep_client;

/* Microseconds. */
BACKSTEP_API int64_t backstep_now(void);
BACKSTEP_API backstep_status backstep_default_client_def(backstep_client_def* def);
/* It starts to connect, and plays on threads of its own. */
BACKSTEP_API backstep_status backstep_client_create(const backstep_game* game, const backstep_client_def* def,
                                                    backstep_client** client);
/* Call it once a frame. */
BACKSTEP_API backstep_status backstep_client_poll(backstep_client* client, backstep_client_status* status);
/* For the step of every machine. `number` may be null. These three fail while 64 are under way. */
BACKSTEP_API backstep_status backstep_client_send_command(backstep_client* client, backstep_payload command,
                                                          uint32_t* number);
/* To one player's client, or with BACKSTEP_NO_SLOT to all. */
BACKSTEP_API backstep_status backstep_client_send_message(backstep_client* client, backstep_payload message,
                                                          uint32_t to);
BACKSTEP_API backstep_status backstep_client_say(backstep_client* client, const char* text, uint32_t to);
BACKSTEP_API backstep_status backstep_client_set_ready(backstep_client* client, backstep_bool ready);
BACKSTEP_API backstep_status backstep_client_inject_desync(backstep_client* client);
/* Leaves, stops the callbacks and completes the files. It fails if the server refused us or was lost. */
BACKSTEP_API backstep_status backstep_client_finish(backstep_client* client);
BACKSTEP_API void backstep_client_destroy(backstep_client* client);

/* ---- Tickets, for a matchmaker ---- */

#define BACKSTEP_TICKET_CAPACITY 4097

typedef struct backstep_ticket_def {
    uint32_t struct_size;
    uint32_t players;
    const char* server_key;
    const char* account;
    int64_t expires; /* In seconds since 1970. */
    const char* name;
    backstep_payload data;
    const char* client_key;
} backstep_ticket_def;

BACKSTEP_API backstep_status backstep_default_ticket_def(backstep_ticket_def* def);
BACKSTEP_API backstep_status backstep_make_ticket(const backstep_ticket_def* def, const char* secret_key,
                                                  char* text, size_t capacity);

#ifdef __cplusplus
}
#endif

#endif
