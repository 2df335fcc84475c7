#version 450
// Leaves and fences.
#include "model.glsl"

void main() {
    if (shade_model() < 0.5) discard;
}
