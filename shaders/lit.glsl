// Light, shadow and haze, for the fragment shaders of solid bodies.
#include "scene.glsl"

layout(constant_id = 1) const bool kFading = false;
layout(set = 0, binding = 1) uniform sampler2DShadow shadow_map;
layout(set = 0, binding = 3) uniform sampler2D occlusion_map;  // from occlusion.frag

layout(location = 0) in vec4 light_at;  // xyz: in the shadow map; w: the depth from the eye
layout(location = 8) in vec3 to_eye;
layout(location = 9) flat in float presence;
layout(location = 0) out vec4 pixel_colour;

// A cubic B-spline over four by four texels is a blend of four bilinear samples.
struct Spline {
    vec4 places;  // xy: the lower ones; zw: the higher
    vec2 share;   // of the higher
};

Spline spline_at(vec2 at) {
    vec2 size = textureSize(shadow_map, 0);
    vec2 texel = floor(at * size - 0.5), t = at * size - 0.5 - texel, u = 1 - t;
    vec2 first = u * u * u / 6, last = t * t * t / 6;
    vec2 second = 2.0 / 3 - t * t * (1 - t / 2);
    vec2 share = 1 - first - second;
    return Spline(vec4(texel - 0.5 + second / (1 - share), texel + 1.5 + last / share) / size.xyxy, share);
}

float spline_sample(Spline spline, int corner, float depth) {
    bvec2 higher = bvec2(corner & 1, corner & 2);
    vec2 weight = mix(1 - spline.share, spline.share, higher);
    return weight.x * weight.y * textureLod(shadow_map, vec3(mix(spline.places.xy, spline.places.zw, higher), depth), 0);
}

// 1 in the sun, 0 in shadow. Shadows fade out towards the edge of the map.
float sunshine(vec3 at) {
    float lit = 0;
    if (kRich) {
        for (int spread = 0; spread < 4; ++spread) {
            Spline spline = spline_at(at.xy + (vec2(spread & 1, spread >> 1) * 2 - 1) * 0.8 / textureSize(shadow_map, 0));
            for (int corner = 0; corner < 4; ++corner) lit += spline_sample(spline, corner, at.z) / 4;
        }
    } else {
        lit = textureLod(shadow_map, at, 0);
    }
    vec3 off_centre = abs(at - 0.5);
    return max(lit, saturate(max(max(off_centre.x, off_centre.y), off_centre.z) * 20 - 9));
}

float sunshine() {
    return sunshine(light_at.xyz);
}

// How much of the sky this point sees. The mean of four by four texels cancels their noise; those of nearer or
// further things are left out.
float openness() {
    vec4 clip = scene.world_to_clip * vec4(scene.eye.xyz - to_eye, 1);
    ivec2 size = textureSize(occlusion_map, 0);
    ivec2 first = ivec2(round((clip.xy / clip.w * 0.5 + 0.5) * size)) - 2;
    vec2 sum = vec2(0.01);
    for (int i = 0; i < 16; ++i) {
        vec2 texel = texelFetch(occlusion_map, clamp(first + ivec2(i & 3, i >> 2), ivec2(0), size - 1), 0).rg;
        sum += vec2(texel.r, 1) * saturate(2 - abs(texel.g - clip.w) / (0.02 * clip.w + 0.02));
    }
    return sum.x / sum.y;
}

struct Surface {
    vec3 colour;
    vec3 normal;
    float roughness;
    float metal;
};

// Lambert's diffuse, GGX with Smith's masking for the sun, and Schlick's Fresnel term for the sun and the sky.
vec3 reflected_light(Surface surface, float sun) {
    const float kPi = 3.14159265;
    vec3 view = normalize(to_eye), halfway = normalize(view + scene.sun.xyz);
    float facing = max(dot(surface.normal, view), 1e-3), share = sun_share(surface.normal);
    float aligned = max(dot(surface.normal, halfway), 0);
    vec3 head_on = mix(vec3(0.04), surface.colour, surface.metal);
    vec3 diffuse = surface.colour * (1 - surface.metal);

    float width = surface.roughness * surface.roughness;
    float falloff = aligned * aligned * (width * width - 1) + 1;
    float facets = width * width / (kPi * falloff * falloff);
    float unmasked = 0.5 / mix(2 * share * facing, share + facing, width);
    vec3 fresnel = mix(head_on, vec3(1), pow(1 - saturate(dot(view, halfway)), 5));

    float open = kFading ? 1 : openness();
    vec3 mirrored = reflect(-view, surface.normal);
    vec3 sky = mix(sky_radiance(mirrored), ambient_light(mirrored), saturate(1.4 * surface.roughness - 0.2));
    vec3 sky_fresnel = mix(head_on, max(vec3(1 - surface.roughness), head_on), pow(1 - min(facing, 1), 5));
    // A crevice is dark in the sun too, since little is reflected into it.
    return (diffuse + kPi * facets * unmasked * fresnel) * kSunLight * (share * sun * mix(open, 1, 0.35)) +
           (diffuse * ambient_light(surface.normal) + sky * sky_fresnel * (1 - 0.75 * surface.roughness)) * open;
}

void finish(vec3 light) {
    pixel_colour = vec4(develop(light, light_at.w), kFading ? presence : 1);
}
