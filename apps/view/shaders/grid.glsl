// A square on the ground, with lines at three steps, each ten times the last.
#define REACH (grid.z * 30.0 * pow(10.0, 1.0 - grid.w))
#ifdef VERTEX
out vec2 offset;
flat out float reach;

void main() {
    reach = REACH;
    offset = (vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0) * reach;
    vec3 place = vec3(grid.x + offset.x, 0, grid.y + offset.y);
    gl_Position = to_clip * vec4(place + (eye.xyz - place * eye.w) * (eye.w > 0.0 ? 0.001 : reach * 0.001), 1);
}
#else
in vec2 offset;
flat in float reach;
out vec4 result;

// Lines fade out where they are too close to tell apart.
float lines(vec2 place, vec2 pixel, float step_size) {
    vec2 away = abs(fract(place / step_size + 0.5) - 0.5) * step_size / pixel;
    vec2 cover = max(1.0 - away, 0.0) * smoothstep(2.0, 10.0, step_size / pixel);
    return max(cover.x, cover.y);
}

void main() {
    vec2 place = grid.xy + offset, pixel = max(fwidth(offset), 1e-12);
    float strength = max(lines(place, pixel, grid.z) * 0.16 * grid.w,
                         max(lines(place, pixel, grid.z * 10.0) * mix(0.16, 0.34, grid.w),
                             lines(place, pixel, grid.z * 100.0) * 0.34));
    vec2 axes = clamp(1.3 - abs(place) / pixel, 0.0, 1.0);
    vec3 color = mix(mix(vec3(0.95), vec3(0.3, 0.5, 1.0), axes.x), vec3(0.95, 0.35, 0.35), axes.y);
    result = vec4(color, max(strength, max(axes.x, axes.y) * 0.7) * (1.0 - smoothstep(0.3, 1.0, length(offset) / reach)));
}
#endif
