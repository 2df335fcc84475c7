#version 450
#include "instance.glsl"

void main() {
    gl_Position = vec4(2 * vertex.xy - 1, 0, 1);
}
