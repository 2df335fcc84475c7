// What a physics world is made of: the definitions that a caller fills in, and the records that it reads
// back, whose field names appear in desync reports. Metres, kilograms, seconds and radians; y is up.
#pragma once

#include <backstep/physics/body.hpp>
#include <backstep/physics/character.hpp>
#include <backstep/physics/joint.hpp>
#include <backstep/physics/ragdoll.hpp>
#include <backstep/physics/vehicle.hpp>
