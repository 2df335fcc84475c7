#include "lit.glsl"

layout(set = 1, binding = 0) uniform sampler2D base_colour;

layout(location = 1) in vec3 surface_normal;
layout(location = 2) in vec3 to_eye;
layout(location = 3) in vec3 paint;
layout(location = 4) in vec2 uv;

// Lights the side that the eye sees, and returns the texture's opacity.
float shade_model() {
    vec3 face = normalize(cross(dFdx(to_eye), dFdy(to_eye)));
    face = faceforward(face, -to_eye, face);
    float agreement = dot(surface_normal, face);
    vec3 normal = abs(agreement) > 0.05 ? normalize(surface_normal * agreement) : face;
    vec3 off_surface = mat3(scene.world_to_shadow) * face * (1.5 * scene.sun.w);
    float sun = sun_share(normal) * sunshine(light_at.xyz + off_surface * vec3(0.5, 0.5, 1));
    vec4 texel = texture(base_colour, uv);
    finish(paint * texel.rgb * (ambient_light(normal) + kSunLight * sun));
    return texel.a;
}
