#include "view/surfaces.h"

#include "view/rigs.h"

enum { AT_POSITION, AT_NORMAL, AT_TANGENT, AT_COLOR, AT_ROWS, AT_UVS = AT_ROWS + 3 };

void surfaces_create(Surfaces *surfaces, Programs *programs) {
    static const GLint WRAPS[] = {GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT};
    *surfaces = (Surfaces){.programs = programs};
    glGenVertexArrays(1, &surfaces->vertex_array);
    glGenBuffers(1, &surfaces->instances);
    for (int i = 0; i < 18; i++) {
        GLuint *sampler = &surfaces->samplers[i / 6][i / 2 % 3][i % 2];
        glGenSamplers(1, sampler);
        glSamplerParameteri(*sampler, GL_TEXTURE_WRAP_S, WRAPS[i / 6]);
        glSamplerParameteri(*sampler, GL_TEXTURE_WRAP_T, WRAPS[i / 2 % 3]);
        glSamplerParameteri(*sampler, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
        glSamplerParameteri(*sampler, GL_TEXTURE_MAG_FILTER, i % 2 ? GL_NEAREST : GL_LINEAR);
        if (i % 2 == 0 && !gl_is_software())
            glSamplerParameterf(*sampler, GL_TEXTURE_MAX_ANISOTROPY, 8);
    }
    glGetError(); // A driver may lack anisotropy.
}

void surfaces_free(Surfaces *surfaces) {
    glDeleteVertexArrays(1, &surfaces->vertex_array);
    glDeleteBuffers(1, &surfaces->instances);
    glDeleteSamplers(18, (const GLuint *)surfaces->samplers);
    free(surfaces->panes.items);
}

static void point_at(GLuint location, const pc_mesh_stream *stream) {
    static const GLenum TYPES[] = {GL_FLOAT,          GL_HALF_FLOAT,    GL_SHORT,          GL_BYTE,
                                   GL_UNSIGNED_SHORT, GL_UNSIGNED_BYTE, GL_UNSIGNED_SHORT, GL_UNSIGNED_BYTE};
    if (!stream) {
        glDisableVertexAttribArray(location);
        return;
    }
    glEnableVertexAttribArray(location);
    glVertexAttribPointer(location, (GLint)stream->width, TYPES[stream->format], stream->format < PC_VERTEX_UINT16,
                          (GLsizei)stream->stride, gl_offset(stream->offset));
}

static void bind_vertices(const Batch *batch, const StoredMaterial *material, unsigned features,
                          const Program *program) {
    const pc_mesh_view *view = batch->model->mesh->view;
    bool is_packed = view->streams[0].format == PC_VERTEX_UNORM16 && !batch->bend;
    vec3s unpack[] = {is_packed ? v3_of(view->min) : V3(0, 0, 0),
                      is_packed ? glms_vec3_sub(v3_of(view->max), v3_of(view->min)) : V3(1, 1, 1)};
    glUniform3fv(program->unpack, 2, (const float *)unpack);
    store_bind_mesh(batch->model->mesh);
    point_at(AT_POSITION, &view->streams[0]);
    point_at(AT_NORMAL, pc_mesh_find_stream(view, PC_STREAM_NORMAL, 0));
    point_at(AT_COLOR, pc_mesh_find_stream(view, PC_STREAM_COLOR, 0));
    const pc_mesh_stream *tangents =
        pc_mesh_find_stream(view, PC_STREAM_TANGENT, material->samplings[MAP_NORMAL].uv_set);
    point_at(AT_TANGENT, tangents ? tangents : pc_mesh_find_stream(view, PC_STREAM_TANGENT, 0));
    for (GLuint map = 0; map < MAP_COUNT; map++)
        point_at(AT_UVS + map,
                 features >> map & 1 ? pc_mesh_find_stream(view, PC_STREAM_UV, material->samplings[map].uv_set) : NULL);
    if (!batch->bend)
        return;
    bend_bind(batch->bend, batch->model->mesh);
    gl_point_at_floats(AT_POSITION, 3, sizeof(BentVertex), offsetof(BentVertex, position));
    gl_point_at_floats(AT_NORMAL, 3, sizeof(BentVertex), offsetof(BentVertex, normal));
    gl_point_at_floats(AT_TANGENT, 4, sizeof(BentVertex), offsetof(BentVertex, tangent));
}

static unsigned features_of(const Pass *pass, const pc_mesh_view *view, const StoredMaterial *material) {
    const pc_material *values = &material->values;
    unsigned features = (pc_mesh_find_stream(view, PC_STREAM_COLOR, 0) ? FEATURE_TINTED : 0U) |
                        (values->alpha_mode == PC_ALPHA_MASK ? FEATURE_MASKED : 0U) |
                        (values->alpha_mode == PC_ALPHA_BLEND ? FEATURE_BLENDED : 0U);
    for (unsigned map = 0; map < MAP_COUNT; map++)
        features |= store_texture_name(pass->store, material->maps[map]) ? 1U << map : 0;
    if (pass->kind != PASS_COLOR)
        return FEATURE_FLAT | (features & FEATURE_MASKED ? features & (FEATURE_MASKED | FEATURE_TINTED | 1) : 0);
    if (values->unlit)
        return FEATURE_UNLIT | (features & (FEATURE_MASKED | FEATURE_BLENDED | FEATURE_TINTED | 1));
    features |= pc_mesh_find_stream(view, PC_STREAM_NORMAL, 0) ? 0U : FEATURE_FACETED;
    bool can_bump = !(features & FEATURE_FACETED) && pc_mesh_find_stream(view, PC_STREAM_TANGENT, 0);
    return can_bump ? features : features & ~(1U << MAP_NORMAL);
}

static void bind_material(const Surfaces *surfaces, const StoredMaterial *material, unsigned features,
                          const Program *program) {
    const pc_material *values = &material->values;
    vec4s numbers[] = {glms_vec4(v3_of(values->base_color), values->base_color[3]),
                       glms_vec4(v3_of(values->emissive), values->alpha_cutoff),
                       {{values->metallic, values->roughness, values->normal_scale, values->occlusion_strength}}};
    vec3s uv_rows[MAP_COUNT][2] = {0};
    for (GLuint map = 0; map < MAP_COUNT; map++) {
        const pc_sampling *sampling = &material->samplings[map];
        if (!(features >> map & 1))
            continue;
        float sine = sinf(sampling->rotation), cosine = cosf(sampling->rotation);
        uv_rows[map][0] = V3(cosine * sampling->scale[0], sine * sampling->scale[1], sampling->offset[0]);
        uv_rows[map][1] = V3(-sine * sampling->scale[0], cosine * sampling->scale[1], sampling->offset[1]);
        glActiveTexture(GL_TEXTURE0 + map);
        glBindTexture(GL_TEXTURE_2D, material->maps[map]->name);
        glBindSampler(map, surfaces->samplers[sampling->wrap_u][sampling->wrap_v][sampling->nearest]);
    }
    glActiveTexture(GL_TEXTURE0);
    glUniform4fv(program->material, 3, (const float *)numbers);
    glUniform3fv(program->uv_rows, MAP_COUNT * 2, (const float *)uv_rows);
}

static void draw_part(const Surfaces *surfaces, const Pass *pass, const Batch *batch, uint32_t index) {
    const pc_mesh_view *view = batch->model->mesh->view;
    const pc_mesh_part *part = &view->parts[index];
    const StoredMaterial *material = store_material_of_part(pass->store, batch->model, index);
    unsigned features = features_of(pass, view, material);
    vec4s lamps[MOST_LAMPS_ON_A_BATCH * 3];
    int lamp_count =
        features & (FEATURE_FLAT | FEATURE_UNLIT) ? 0 : lighting_choose(pass->lighting, &batch->box, lamps);
    const Program *program =
        programs_use(surfaces->programs, SHADER_SURFACE, features | (lamp_count ? FEATURE_LAMPS : 0U));
    glUniformMatrix4fv(program->pass_to_clip, 1, GL_FALSE, (const float *)pass->to_clip);
    if (lamp_count) {
        glUniform4fv(program->lamps, lamp_count * 3, (const float *)lamps);
        glUniform1i(program->lamp_count, lamp_count);
    }
    bind_material(surfaces, material, features, program);
    bind_vertices(batch, material, features, program);
    glBindBuffer(GL_ARRAY_BUFFER, surfaces->instances);
    for (GLuint row = 0; row < 3; row++) {
        gl_point_at_floats(AT_ROWS + row, 4, sizeof(Instance),
                           batch->first * sizeof(Instance) + row * sizeof(float[4]));
        glVertexAttribDivisor(AT_ROWS + row, 1);
    }
    // The picture is upside down, which is a mirror too.
    glFrontFace(batch->is_mirrored ? GL_CCW : GL_CW);
    (material->values.double_sided || pass->kind == PASS_SHADOW ? glDisable : glEnable)(GL_CULL_FACE);
    glDrawElementsInstanced(GL_TRIANGLES, (GLsizei)part->index_count,
                            view->index_size == 2 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT,
                            gl_offset((size_t)part->first_index * view->index_size), (GLsizei)batch->count);
    if (pass->kind == PASS_COLOR) {
        pass->counts->draws++;
        pass->counts->triangles += (uint64_t)part->index_count / 3 * batch->count;
    }
}

static void put_off(Surfaces *surfaces, const Pass *pass, uint32_t batch_index, uint32_t part) {
    const Batch *batch = &pass->sight->batches.items[batch_index];
    const pc_mesh_view *view = batch->model->mesh->view;
    vec4s middle = glms_vec4(glms_vec3_center(v3_of(view->min), v3_of(view->max)), 1);
    for (uint32_t i = batch->first; i < batch->first + batch->count; i++) {
        vec3s place;
        for (int row = 0; row < 3; row++) {
            const float *numbers = pass->sight->instances.items[i].rows[row];
            place.raw[row] = glms_vec4_dot(glms_vec4(v3_of(numbers), numbers[3]), middle);
        }
        LIST_PUSH(&surfaces->panes, (Pane){eye_depth(pass->eye, place), batch_index, i, part});
    }
}

static void end_pass(void) {
    glDisable(GL_CULL_FACE);
    glFrontFace(GL_CCW);
    for (GLuint map = 0; map < MAP_COUNT; map++)
        glBindSampler(map, 0);
}

void surfaces_draw(Surfaces *surfaces, const Pass *pass) {
    const Sight *sight = pass->sight;
    surfaces->panes.count = 0;
    glBindVertexArray(surfaces->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, surfaces->instances);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(sight->instances.count * sizeof(Instance)), sight->instances.items,
                 GL_STREAM_DRAW);
    for (uint32_t i = 0; i < sight->batches.count; i++) {
        const Batch *batch = &sight->batches.items[i];
        for (uint32_t part = 0; part < batch->model->mesh->view->part_count; part++) {
            if (!batch->model->mesh->view->parts[part].index_count)
                continue;
            pc_alpha_mode mode = store_material_of_part(pass->store, batch->model, part)->values.alpha_mode;
            if (mode != PC_ALPHA_BLEND || pass->kind == PASS_MASK)
                draw_part(surfaces, pass, batch, part);
            else if (pass->kind == PASS_COLOR)
                put_off(surfaces, pass, i, part);
        }
    }
    end_pass();
}

static int farther_first(const void *a, const void *b) {
    const Pane *one = a, *other = b;
    if (one->depth != other->depth)
        return one->depth > other->depth ? -1 : 1;
    return one->instance != other->instance ? (one->instance < other->instance ? -1 : 1)
                                            : (one->part > other->part) - (one->part < other->part);
}

void surfaces_draw_blended(Surfaces *surfaces, const Pass *pass) {
    if (!surfaces->panes.count)
        return;
    qsort(surfaces->panes.items, surfaces->panes.count, sizeof(Pane), farther_first);
    glBindVertexArray(surfaces->vertex_array);
    for (size_t i = 0; i < surfaces->panes.count; i++) {
        const Pane *pane = &surfaces->panes.items[i];
        Batch single = pass->sight->batches.items[pane->batch];
        single.first = pane->instance;
        single.count = 1;
        draw_part(surfaces, pass, &single, pane->part);
    }
    end_pass();
}
