// Meshes. programs.c defines what the material has. With FLAT there is no shading, for shadows and outlines.
#ifdef VERTEX
#define SHARED out
#else
#define SHARED in
#endif

#ifndef FLAT
SHARED vec3 position;
SHARED vec3 normal;
#endif
#ifdef TINTED
SHARED vec4 tint;
#endif
#ifdef COLOR_MAP
SHARED vec2 color_uv;
#endif
#ifdef METAL_MAP
SHARED vec2 metal_uv;
#endif
#ifdef NORMAL_MAP
SHARED vec2 normal_uv;
SHARED vec4 tangent;
#endif
#ifdef OCCLUSION_MAP
SHARED vec2 occlusion_uv;
#endif
#ifdef EMISSIVE_MAP
SHARED vec2 emissive_uv;
#endif

#ifdef VERTEX
layout(location = 0) in vec3 in_position;
layout(location = 1) in vec3 in_normal;
layout(location = 2) in vec4 in_tangent;
layout(location = 3) in vec4 in_color;
layout(location = 4) in mat3x4 in_rows;
layout(location = 7) in vec2 in_uvs[5]; // One for each map.

uniform mat4 pass_to_clip;
uniform vec3 unpack[2];
uniform vec3 uv_rows[10];

#define PLACE(map) vec2(dot(uv_rows[map * 2], vec3(in_uvs[map], 1)), dot(uv_rows[map * 2 + 1], vec3(in_uvs[map], 1)))

void main() {
    vec3 world = vec4(unpack[0] + in_position * unpack[1], 1) * in_rows;
    gl_Position = pass_to_clip * vec4(world, 1);
#ifndef FLAT
    mat3 rows = mat3(in_rows);
    mat3 cofactors = mat3(cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1]));
    float side = dot(rows[0], cofactors[0]) < 0.0 ? -1.0 : 1.0;
    vec3 turned = in_normal * cofactors * side;
    position = world;
    normal = turned * inversesqrt(max(dot(turned, turned), 1e-36));
#endif
#ifdef TINTED
    tint = in_color;
#endif
#ifdef COLOR_MAP
    color_uv = PLACE(0);
#endif
#ifdef METAL_MAP
    metal_uv = PLACE(1);
#endif
#ifdef NORMAL_MAP
    normal_uv = PLACE(2);
    tangent = vec4(normalize(in_tangent.xyz * rows), in_tangent.w * side);
#endif
#ifdef OCCLUSION_MAP
    occlusion_uv = PLACE(3);
#endif
#ifdef EMISSIVE_MAP
    emissive_uv = PLACE(4);
#endif
}

#else
uniform sampler2D maps[5];
uniform sampler2DShadow shadow_map;
uniform vec4 material[3]; // Base colour; emissive and cutoff; metallic, roughness, normal scale and occlusion.
uniform vec4 lamps[48];   // Place and 1 / range^2, or way and -1; colour and cone slope; axis and cone offset.
uniform int lamp_count;
out vec4 result;

#ifndef FLAT
struct Surface {
    vec3 normal;
    vec3 to_eye;
    vec3 diffuse;
    vec3 specular;
    float roughness;
};

// GGX, with Schlick's Fresnel term and a linear fit of Smith's.
vec3 reflected(Surface s, vec3 to_light) {
    vec3 half_way = normalize(to_light + s.to_eye + 1e-6);
    float lit = max(dot(s.normal, to_light), 0.0), seen = max(dot(s.normal, s.to_eye), 1e-3);
    float facing = max(dot(s.normal, half_way), 0.0), edge = 1.0 - max(dot(to_light, half_way), 0.0);
    float alpha = s.roughness * s.roughness, spread = facing * facing * (alpha * alpha - 1.0) + 1.0;
    float lobe = alpha * alpha / (spread * spread * 2.0 * mix(2.0 * lit * seen, lit + seen, alpha) + 1e-12);
    float grazing = edge * edge * edge * edge * edge;
    return (s.diffuse + lobe * mix(s.specular, vec3(1), grazing)) * (lit / PI);
}

vec3 ambient(Surface s) {
    vec3 light = mix(vec3(0.21, 0.19, 0.17), vec3(0.36, 0.43, 0.56), s.normal.y * 0.5 + 0.5);
    float edge = 1.0 - max(dot(s.normal, s.to_eye), 0.0), gloss = 1.0 - s.roughness;
    vec3 mirrored = sky(reflect(-s.to_eye, s.normal).y, s.roughness * s.roughness) * 0.8 + vec3(0.16, 0.13, 0.07);
    vec3 fresnel = mix(s.specular, max(s.specular, gloss), edge * edge * edge * edge * edge);
    return s.diffuse * light + fresnel * mix(light, mirrored, gloss * (2.0 - gloss));
}

float sunlit(vec3 outwards) {
    vec3 at = (to_shadow * vec4(position + (outwards * 1.8 + to_sun.xyz) * to_sun.w, 1)).xyz;
    float beyond = smoothstep(0.9, 1.0, max(abs(at.x), abs(at.y)));
    vec2 reach = vec2(0.75, 0.25) / float(textureSize(shadow_map, 0).x);
    at = min(at * 0.5 + 0.5, 1.0);
    float sum = texture(shadow_map, at + vec3(reach, 0)) + texture(shadow_map, at - vec3(reach, 0)) +
                texture(shadow_map, at + vec3(-reach.y, reach.x, 0)) +
                texture(shadow_map, at + vec3(reach.y, -reach.x, 0));
    return max(sum / 4.0, beyond);
}

vec3 lamplight(Surface s, int i) {
    vec4 place = lamps[i * 3], color = lamps[i * 3 + 1], axis = lamps[i * 3 + 2];
    vec3 way = place.w < 0.0 ? place.xyz : place.xyz - position;
    float square = max(dot(way, way), 1e-4), part = square * max(place.w, 0.0);
    way *= inversesqrt(square);
    float cone = clamp(dot(axis.xyz, way) * color.w + axis.w, 0.0, 1.0);
    return reflected(s, way) * color.rgb * (cone * cone * max(1.0 - part * part, 0.0) / square);
}

vec3 shade(vec3 base) {
    Surface s;
    s.to_eye = normalize(eye.xyz - position * eye.w);
#ifdef FACETED
    vec3 outwards = normalize(cross(dFdy(position), dFdx(position)));
    float side = 1.0;
#else
    float side = gl_FrontFacing ? 1.0 : -1.0;
    vec3 outwards = normal * inversesqrt(max(dot(normal, normal), 1e-12)) * side;
#endif
    s.normal = outwards;
#ifdef NORMAL_MAP
    vec2 slope = texture(maps[2], normal_uv).xy * 2.0 - 1.0;
    float up = sqrt(max(1.0 - dot(slope, slope), 1e-4));
    slope *= material[2].z;
    s.normal = normalize(tangent.xyz * (slope.x * side) + cross(outwards, tangent.xyz) * (tangent.w * slope.y) +
                         outwards * up);
#endif
    vec2 metal_and_rough = material[2].xy;
#ifdef METAL_MAP
    metal_and_rough *= texture(maps[1], metal_uv).bg;
#endif
    s.roughness = clamp(metal_and_rough.y, 0.06, 1.0);
    s.diffuse = base * (1.0 - metal_and_rough.x) * 0.96;
    s.specular = mix(vec3(0.04), base, metal_and_rough.x);
    vec3 color = ambient(s), glow = material[1].rgb;
#ifdef OCCLUSION_MAP
    color *= 1.0 + material[2].w * (texture(maps[3], occlusion_uv).r - 1.0);
#endif
#ifdef EMISSIVE_MAP
    glow *= texture(maps[4], emissive_uv).rgb;
#endif
    color += reflected(s, to_sun.xyz) * sun_color.rgb * sunlit(outwards);
#ifdef LAMPS
    for (int i = 0; i < lamp_count; i++)
        color += lamplight(s, i);
#endif
    return tone_map(color + glow);
}
#endif

void main() {
    vec4 base = material[0];
#ifdef TINTED
    base *= tint;
#endif
#ifdef COLOR_MAP
    base *= texture(maps[0], color_uv);
#endif
#if defined(FLAT)
    result = vec4(1);
#elif defined(UNLIT)
    result = vec4(to_srgb(base.rgb), 1);
#else
    result = vec4(to_srgb(shade(base.rgb)), 1);
#endif
#ifdef BLENDED
    result.a = base.a;
#endif
#ifdef MASKED
    if (base.a < material[1].w)
        discard;
#endif
}
#endif
