#!/usr/bin/env python3
"""Rolls a world back through ctypes, and prints its hashes.

Usage: rollback.py [PATH OF libbackstep.so]
"""

import ctypes
import sys
from ctypes import POINTER, byref, c_char_p, c_float, c_uint32, c_uint64, c_void_p, sizeof
from typing import Any

STATIC = 1


class Vec3(ctypes.Structure):
    _fields_ = [("x", c_float), ("y", c_float), ("z", c_float)]


class BodyDef(ctypes.Structure):
    """The start of backstep_body_def. By its size the library knows to take defaults for the rest."""

    _fields_ = [("struct_size", c_uint32), ("type", c_uint32), ("shape", c_void_p), ("user", c_uint64),
                ("position", Vec3), ("orientation", c_float * 4), ("velocity", Vec3)]


library = ctypes.CDLL(sys.argv[1] if len(sys.argv) > 1 else "libbackstep.so.0")
library.backstep_last_error.restype = c_char_p
library.backstep_world_destroy.argtypes = library.backstep_shape_destroy.argtypes = [c_void_p]


def bind(name: str, *arguments: Any) -> Any:
    """A function that raises where the library returns an error."""

    def check(status: Any, _function: Any, _arguments: Any) -> Any:
        if status != 0:
            raise RuntimeError(library.backstep_last_error().decode())

    function = getattr(library, "backstep_" + name)
    function.argtypes = arguments
    function.errcheck = check
    return function


create_world = bind("world_create", c_void_p, POINTER(c_void_p))
step = bind("world_step", c_void_p)
copy = bind("world_copy", c_void_p, c_void_p)
get_hash = bind("world_hash", c_void_p, POINTER(c_uint64))
create_box = bind("shape_create_box", Vec3, POINTER(c_void_p))
default_body = bind("default_body_def", POINTER(BodyDef))
add_body = bind("body_add", c_void_p, POINTER(BodyDef), POINTER(c_uint32))
apply_impulse = bind("body_apply_impulse", c_void_p, c_uint32, Vec3)


def new_world() -> c_void_p:
    world = c_void_p()
    create_world(None, byref(world))
    return world


def add_box(world: c_void_p, half_extents: Vec3, position: Vec3, static: bool = False) -> int:
    shape, body, body_id = c_void_p(), BodyDef(sizeof(BodyDef)), c_uint32()
    create_box(half_extents, byref(shape))
    default_body(byref(body))
    body.shape, body.position = shape, position
    if static:
        body.type = STATIC
    add_body(world, byref(body), byref(body_id))
    library.backstep_shape_destroy(shape)
    return body_id.value


def run(world: c_void_p, ticks: int, label: str) -> int:
    for _ in range(ticks):
        step(world)
    value = c_uint64()
    get_hash(world, byref(value))
    print(f"{label} {value.value:016x}")
    return value.value


def main() -> int:
    world, saved = new_world(), new_world()
    add_box(world, Vec3(20, 0.5, 20), Vec3(0, -0.5, 0), static=True)
    crates = [add_box(world, Vec3(0.5, 0.5, 0.5), Vec3(0.25 * level, 1 + 1.5 * level, 0)) for level in range(5)]

    run(world, 30, "saved")
    copy(saved, world)
    straight = run(world, 60, "straight")

    copy(world, saved)  # A late input: someone had shoved the lowest crate.
    apply_impulse(world, crates[0], Vec3(4000, 0, 0))
    shoved = run(world, 60, "shoved")

    copy(world, saved)
    again = run(world, 60, "again")
    for handle in world, saved:
        library.backstep_world_destroy(handle)
    return 0 if again == straight != shoved else 1


if __name__ == "__main__":
    sys.exit(main())
