#include "view/programs.h"

// The build embeds the files in shaders/.
extern const unsigned char embedded_common_glsl[], embedded_surface_glsl[], embedded_sky_glsl[], embedded_grid_glsl[],
    embedded_outline_glsl[], embedded_strokes_glsl[], embedded_smooth_glsl[], embedded_filter_glsl[];

static const unsigned char *const SOURCES[] = {embedded_surface_glsl, embedded_sky_glsl,     embedded_grid_glsl,
                                               embedded_outline_glsl, embedded_strokes_glsl, embedded_smooth_glsl};

static const char *const FEATURE_LINES[] = {"#define COLOR_MAP\n",     "#define METAL_MAP\n",    "#define NORMAL_MAP\n",
                                            "#define OCCLUSION_MAP\n", "#define EMISSIVE_MAP\n", "#define TINTED\n",
                                            "#define MASKED\n",        "#define BLENDED\n",      "#define UNLIT\n",
                                            "#define FACETED\n",       "#define LAMPS\n",        "#define FLAT\n"};

static void attach(Programs *programs, GLuint program, GLenum kind, Shader shader, unsigned features) {
    const char *texts[LENGTH_OF(FEATURE_LINES) + 4] = {"#version 330 core\n",
                                                       kind == GL_VERTEX_SHADER ? "#define VERTEX\n" : ""};
    GLsizei count = 2;
    for (size_t i = 0; i < LENGTH_OF(FEATURE_LINES); i++)
        if (features >> i & 1)
            texts[count++] = FEATURE_LINES[i];
    texts[count++] = (const char *)embedded_common_glsl;
    bool is_filter = shader == SHADER_OUTLINE || shader == SHADER_SMOOTH;
    texts[count++] = (const char *)(is_filter && kind == GL_VERTEX_SHADER ? embedded_filter_glsl : SOURCES[shader]);
    GLuint name = glCreateShader(kind);
    GLint is_compiled;
    glShaderSource(name, count, texts, NULL);
    glCompileShader(name);
    glGetShaderiv(name, GL_COMPILE_STATUS, &is_compiled);
    if (!is_compiled)
        glGetShaderInfoLog(name, sizeof programs->problem, NULL, programs->problem);
    glAttachShader(program, name);
    glDeleteShader(name);
}

static Program make(Programs *programs, Shader shader, unsigned features) {
    static const GLint UNITS[MAP_COUNT] = {0, 1, 2, 3, 4};
    GLuint name = glCreateProgram();
    GLint is_linked;
    attach(programs, name, GL_VERTEX_SHADER, shader, features);
    attach(programs, name, GL_FRAGMENT_SHADER, shader, features);
    glLinkProgram(name);
    glGetProgramiv(name, GL_LINK_STATUS, &is_linked);
    if (!is_linked && !programs->problem[0])
        glGetProgramInfoLog(name, sizeof programs->problem, NULL, programs->problem);
    glUseProgram(name);
    glUniform1iv(glGetUniformLocation(name, "maps"), shader == SHADER_SURFACE ? MAP_COUNT : 1, UNITS);
    glUniform1i(glGetUniformLocation(name, "shadow_map"), SHADOW_UNIT);
    return (Program){name,
                     glGetUniformLocation(name, "pass_to_clip"),
                     glGetUniformLocation(name, "unpack"),
                     glGetUniformLocation(name, "uv_rows"),
                     glGetUniformLocation(name, "material"),
                     glGetUniformLocation(name, "lamps"),
                     glGetUniformLocation(name, "lamp_count")};
}

const Program *programs_use(Programs *programs, Shader shader, unsigned features) {
    uint64_t key = (uint64_t)shader << 32 | features;
    Program *program = id_table_get(&programs->made, key);
    if (!program) {
        program = NEW(Program, 1);
        *program = make(programs, shader, features);
        id_table_set(&programs->made, key, program);
    }
    glUseProgram(program->name);
    return program;
}

void programs_free(Programs *programs) {
    ID_TABLE_EACH (Program, program, &programs->made) {
        glDeleteProgram(program->name);
        free(program);
    }
    id_table_clear(&programs->made);
}
