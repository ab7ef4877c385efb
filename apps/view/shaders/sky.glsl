// One triangle over the whole picture, behind all else.
#ifdef VERTEX
out vec3 ray;

void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0;
    ray = sky_rays[0].xyz + sky_rays[1].xyz * corner.x + sky_rays[2].xyz * corner.y;
    gl_Position = vec4(corner, 1, 1);
}
#else
in vec3 ray;
out vec4 result;

void main() {
    result = vec4(to_srgb(sky(normalize(ray).y, 0.0)), 1);
}
#endif
