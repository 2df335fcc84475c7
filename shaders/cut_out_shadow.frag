#version 450

layout(set = 1, binding = 0) uniform sampler2D base_colour;
layout(location = 0) in vec2 uv;

void main() {
    if (texture(base_colour, uv).a < 0.5) discard;
}
