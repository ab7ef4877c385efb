// Before every shader. Frame is FrameUniforms in painter.h.
layout(std140) uniform Frame {
    mat4 to_clip;
    mat4 to_shadow;
    vec4 eye;         // Where it is, and 1; or the way towards an orthographic one, and 0.
    vec4 to_sun;      // And a shadow texel's side in metres.
    vec4 sun_color;
    vec4 sky_rays[3]; // Through the middle of the picture, and from there to its right and lower edges.
    vec4 grid;        // Its middle in X and Z, its finest step, and how strong those lines are.
    vec4 outline;     // Its width in U and V.
};

const float PI = 3.14159265;
const vec3 ZENITH = vec3(0.16, 0.33, 0.72);
const vec3 HORIZON = vec3(0.66, 0.76, 0.88);
const vec3 GROUND = vec3(0.10, 0.155, 0.25);

vec3 sky(float height, float blur) {
    float fall = 1.0 - abs(height);
    fall *= fall;
    vec3 above = mix(ZENITH, HORIZON, fall * fall), below = mix(GROUND, HORIZON, fall * 0.62);
    return mix(below, above, smoothstep(-0.03 - blur, 0.01 + blur, height));
}

// Colours stay as they are up to a knee. Above it they level off, and pale.
vec3 tone_map(vec3 color) {
    float peak = max(max(color.r, color.g), max(color.b, 1e-6));
    float over = max(peak - 0.6, 0.0);
    float mapped = peak - over + 0.4 * over / (over + 0.4);
    float lost = peak - mapped;
    return mix(color * (mapped / peak), vec3(mapped), lost / (lost + 6.0));
}

// Within a third of a byte's step of sRGB's curve, with no power, which is slow on a CPU.
vec3 to_srgb(vec3 linear) {
    linear = clamp(linear, 0.0, 1.0);
    vec3 s1 = sqrt(linear), s2 = sqrt(s1), s3 = sqrt(s2);
    return mix(linear * 12.92, 0.662003 * s1 + 0.684122 * s2 - 0.323584 * s3 - 0.022541 * linear,
               step(0.0031308, linear));
}
