#include "lit.glsl"

layout(set = 1, binding = 0) uniform sampler2D base_colour;

layout(location = 1) in vec3 surface_normal;
layout(location = 3) in vec3 paint;
layout(location = 4) in vec2 uv;
layout(location = 5) flat in float roughness;

const float kShadowDepthMetres = 240;  // as in client/render/draw_list.cpp

// A level cannot fade as a whole, so it gets a window along the line from the avatar to the eye. Floors stay.
float window(vec3 face) {
    vec3 sight = scene.eye.xyz - scene.avatar.xyz, offset = sight - to_eye;
    float along_m = dot(offset, normalize(sight));
    float off_line = length(offset - normalize(sight) * along_m) / (0.9 + 0.12 * along_m);
    return along_m < 0.6 || face.y > 0.7 ? 1 : mix(0.2, 1, smoothstep(0.7, 1.2, off_line));
}

// Lights the side that the eye sees, and returns the texture's opacity.
float shade_model() {
    vec3 face = normalize(cross(dFdx(to_eye), dFdy(to_eye)));
    face = faceforward(face, -to_eye, face);
    float agreement = dot(surface_normal, face);
    vec3 normal = abs(agreement) > 0.05 ? normalize(surface_normal * agreement) : face;
    // Off the surface, or else towards the sun, so that it does not shade itself.
    vec3 lift = kRich ? mat3(scene.world_to_shadow) * face * vec3(1.5, 1.5, 3)
                      : vec3(0, 0, -1.2 / kShadowDepthMetres / max(sun_share(face), 0.2));
    float sun = sunshine(light_at.xyz + lift * scene.sun.w);
    vec4 texel = texture(base_colour, uv);
    finish(kRich ? reflected_light(Surface(paint * texel.rgb, normal, roughness, 0), sun)
                 : paint * texel.rgb * (rough_ambient_light(normal) + kSunLight * (sun_share(normal) * sun)));
    if (!kFading) return texel.a;
    // Blending would need its triangles in order, so it leaves out some of a pixel's samples, or some pixels.
    pixel_colour.a = presence < 1 ? presence : window(face);
    return kRich || pixel_colour.a > dither(gl_FragCoord.xy) ? texel.a : 0;
}
