#version 450
#include "model.glsl"

void main() {
    shade_model();
}
