// Blurs along edges, after Lottes's FXAA, for a picture with one sample a pixel.
uniform sampler2D maps[1];
in vec2 uv;
out vec4 result;

vec4 near(vec2 pixels) {
    return textureLod(maps[0], uv + pixels / vec2(textureSize(maps[0], 0)), 0.0);
}

void main() {
    const vec3 LUMA = vec3(0.3, 0.59, 0.11);
    float falling = dot((near(vec2(-0.5, -0.5)) - near(vec2(0.5, 0.5))).rgb, LUMA);
    float rising = dot((near(vec2(-0.5, 0.5)) - near(vec2(0.5, -0.5))).rgb, LUMA);
    vec2 along = vec2(rising - falling, rising + falling);
    along *= smoothstep(0.03, 0.1, length(along)) * 0.6 / max(length(along), 1e-6);
    result = (near(along) + near(-along)) / 2.0;
}
