// Coloured triangles that are already in the picture's plane.
#ifdef VERTEX
layout(location = 0) in vec2 in_place;
layout(location = 1) in vec4 in_color;
out vec4 color;

void main() {
    color = in_color;
    gl_Position = vec4(in_place, 0, 1);
}
#else
in vec4 color;
out vec4 result;

void main() {
    result = color;
}
#endif
