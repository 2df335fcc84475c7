#version 450

layout(location = 0) in vec3 paint;
layout(location = 0) out vec4 pixel_colour;

void main() {
    pixel_colour = vec4(paint, 1);
}
