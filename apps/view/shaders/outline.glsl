// Colours what is near the selection's mask, but outside it.
uniform sampler2D maps[1];
in vec2 uv;
out vec4 result;

float across(vec2 way) {
    return texture(maps[0], uv + way * outline.xy).r + texture(maps[0], uv - way * outline.xy).r;
}

void main() {
    float near = across(vec2(0.98, 0.2)) + across(vec2(-0.2, 0.98)) + across(vec2(0.56, 0.83)) + across(vec2(0.83, -0.56));
    result = vec4(1.0, 0.6, 0.1, min(near * 0.8, 1.0) * (1.0 - texture(maps[0], uv).r));
}
