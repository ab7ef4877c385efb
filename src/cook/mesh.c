#include "cook/mesh.h"

#include "cook/space_values.h"
#include "os/memory.h"

enum { USUAL_WEIGHTS = 4, FLOAT_WEIGHT_STEPS = 1 << 23, FEW_TRIANGLES = 200, SMALL_TABLES = 1024 };

bool mesh_cooker_make(const CookRequest *request, const MeshOptions *options, MeshCooker *cooker) {
    Str reason;
    *cooker = (MeshCooker){.options = *options, .space = cook_space(request)};
    if (meshopt_load(request->arena, &cooker->meshopt, &reason))
        return true;
    diag_report(request->diags, DIAG_PART_MISSING, place_of_file(request->file),
                "this Precast cannot cook meshes (%.*s); run precast doctor", STR_ARG(reason));
    return false;
}

static void warn(const CookRequest *request, size_t count, const char *what, const char *remedy) {
    if (count)
        diag_report(request->diags, DIAG_MESH_REPAIRED, place_of_file(request->file), "%.*s has %s (%zu); they %s",
                    STR_ARG(request->name), what, count, remedy);
}

void report_repairs(const CookRequest *request, const Mesh *mesh, const Repairs *repairs) {
    warn(request, repairs->flat_triangles, "triangles without area", "are left out");
    warn(request, repairs->bad_values[PC_STREAM_NORMAL], "normals that are not finite", "are made anew");
    warn(request, repairs->bad_values[PC_STREAM_TANGENT], "tangents that are not finite", "are made anew");
    warn(request, repairs->bad_values[PC_STREAM_UV], "UVs that are not finite", "become zero");
    warn(request, repairs->bad_values[PC_STREAM_COLOR], "colours that are not finite", "become white");
    warn(request, repairs->bad_offsets, "blend shape offsets that are not finite", "become zero");
    if (mesh->triangle_count == 0)
        diag_report(request->diags, DIAG_MESH_REPAIRED, place_of_file(request->file),
                    "%.*s has no triangles; it is cooked empty, and draws nothing", STR_ARG(request->name));
}

static bool is_listed(const MeshOptions *options, pc_stream_kind kind, uint32_t set) {
    for (size_t i = 0; i < options->stream_count; i++)
        if (options->streams[i].kind == kind && options->streams[i].set == set)
            return true;
    return false;
}

// Whether it is cooked, or a tangent that is cooked may have to be made from it.
static bool is_needed(const MeshOptions *options, pc_stream_kind kind, uint32_t set) {
    for (size_t i = 0; i < options->stream_count; i++)
        if (options->streams[i].kind == PC_STREAM_TANGENT &&
            (kind == PC_STREAM_NORMAL || (kind == PC_STREAM_UV && set == options->streams[i].set)))
            return true;
    return options->stream_count == 0 || is_listed(options, kind, set);
}

// Tangents that are still to be made have no values.
static Attributes needed_attributes(Arena *arena, const MeshOptions *options, const Mesh *mesh) {
    Attributes all = mesh_attributes(arena, mesh);
    Attributes needed = {0};
    for (size_t i = 0; i < all.count; i++)
        if (is_needed(options, all.items[i].kind, all.items[i].set))
            VEC_PUSH(arena, &needed, all.items[i]);
    for (size_t i = 0; i < MAX(options->stream_count, 1U); i++) {
        uint32_t set = options->streams[i].set;
        bool is_wanted = options->stream_count ? options->streams[i].kind == PC_STREAM_TANGENT
                                               : attributes_find(&all, PC_STREAM_UV, 0) != NULL;
        if (is_wanted && !attributes_find(&all, PC_STREAM_TANGENT, set))
            VEC_PUSH(arena, &needed, (Attribute){.kind = PC_STREAM_TANGENT, .set = set});
    }
    pc_vertex_format format = mesh_options_format(options, PC_STREAM_WEIGHTS);
    if (mesh->extras && mesh->extras->influence_starts)
        mesh_add_skin(arena, mesh, options->weights ? options->weights : USUAL_WEIGHTS,
                      format == PC_VERTEX_FLOAT32 ? FLOAT_WEIGHT_STEPS : (uint32_t)pcf_format_one(format), &needed);
    return needed;
}

static void make_tangents(Arena *arena, PreparedMesh *mesh) {
    const Attributes *attributes = &mesh->indexed.attributes;
    bool has_shapes = mesh->source.extras && mesh->source.extras->shapes.count;
    for (size_t i = 0; i < attributes->count; i++) {
        Attribute tangents = attributes->items[i];
        bool has_only_points = attributes->count == 4 && !tangents.values && !has_shapes &&
                               attributes_find(attributes, PC_STREAM_UV, tangents.set);
        if (tangents.kind == PC_STREAM_TANGENT)
            indexed_make_tangents(arena, &mesh->indexed, tangents.set, has_only_points);
    }
}

PreparedMesh cook_prepare_mesh(const CookRequest *request, const MeshCooker *cooker, const Mesh *mesh,
                               const StrVec *slots, Repairs repairs) {
    Arena *arena = request->arena;
    PreparedMesh prepared = {*mesh, .slots = slots};
    Mesh *source = &prepared.source;
    // Scaling or merging may have made them too large.
    if (!floats_are_finite(source->positions, (size_t)source->vertex_count * 3)) {
        diag_report(request->diags, DIAG_OUT_OF_RANGE, place_of_file(request->file),
                    "%.*s has positions that are too large for floats", STR_ARG(request->name));
        return (PreparedMesh){0};
    }
    mesh_drop_flat_triangles(arena, source, &repairs);
    mesh_repair_values(arena, source, &repairs);
    report_repairs(request, source, &repairs);
    if (is_needed(&cooker->options, PC_STREAM_NORMAL, 0))
        mesh_make_normals(arena, source);
    prepared.indexed = mesh_weld(arena, cooker->crew, source, needed_attributes(arena, &cooker->options, source),
                                 (uint32_t)slots->count);
    indexed_order(arena, &cooker->meshopt, &prepared.indexed);
    make_tangents(arena, &prepared);
    return prepared;
}

// A stream that a rule lists is there in every mesh, so that one vertex layout draws them all.
static Attributes cooked_streams(Arena *arena, const MeshOptions *options, const IndexedMesh *mesh) {
    static const float zero[2];
    static const float white[] = {1, 1, 1, 1};
    const Attributes *all = &mesh->attributes;
    Attributes streams = {0};
    for (const StreamChoice *choice = options->streams; choice < options->streams + options->stream_count; choice++) {
        const Attribute *found = attributes_find(all, choice->kind, choice->set);
        VEC_PUSH(arena, &streams,
                 found ? *found
                       : (Attribute){choice->kind, choice->set, choice->kind == PC_STREAM_COLOR ? white : zero,
                                     ARENA_ARRAY(arena, uint32_t, mesh->vertex_count)});
    }
    for (pc_stream_kind kind = 0; kind < PC_STREAM_JOINTS && options->stream_count == 0; kind++)
        for (size_t i = 0; i < all->count; i++)
            if (all->items[i].kind == kind)
                VEC_PUSH(arena, &streams, all->items[i]);
    for (size_t i = 0; i < all->count; i++)
        if (all->items[i].kind >= PC_STREAM_JOINTS)
            VEC_PUSH(arena, &streams, all->items[i]);
    return streams;
}

// In a mirrored space the corners go the other way round, so that the cross product of a triangle's first two edges
// still points out of its front.
static void write_triangles(CookWriter *writer, const Space *space, const IndexedMesh *mesh, const StrVec *slots,
                            pcf_mesh *body) {
    body->parts = COOK_RESERVE(writer, pcf_part, slots->count);
    pcf_part *parts = COOK_AT(writer, pcf_part, body->parts);
    for (size_t i = 0; i < slots->count; i++)
        parts[i] = (pcf_part){cook_string(writer, slots->items[i]), (uint32_t)mesh->part_starts[i],
                              (uint32_t)(mesh->part_starts[i + 1] - mesh->part_starts[i])};
    size_t size = pcf_index_size(mesh->vertex_count);
    size_t second = space && space_sign(space) < 0 ? 2 : 1;
    body->indices = cook_reserve(writer, mesh->index_count, size, sizeof(uint32_t));
    uint16_t *narrow = COOK_AT(writer, uint16_t, body->indices);
    uint32_t *wide = COOK_AT(writer, uint32_t, body->indices);
    for (size_t i = 0; i < mesh->index_count; i += 3) {
        uint32_t corners[] = {mesh->indices[i], mesh->indices[i + second], mesh->indices[i + 3 - second]};
        for (size_t k = 0; k < 3 && size == sizeof *narrow; k++)
            narrow[i + k] = (uint16_t)corners[k];
        if (size == sizeof *wide)
            memcpy(wide + i, corners, sizeof corners);
    }
}

// A mesh with few triangles has none to spare, and that is no news.
static void warn_if_unreduced(const CookRequest *request, size_t whole, size_t kept, Reduction reduction) {
    double wanted = (double)whole * reduction.keep;
    if (reduction_is_none(reduction) || reduction.error > 0 || (double)kept <= 1.5 * wanted + FEW_TRIANGLES)
        return;
    diag_report(request->diags, DIAG_ODD_LOD, place_of_file(request->file),
                "%.*s keeps %zu of %zu triangles, and not %.0f: fewer would tear its seams or change its shape",
                STR_ARG(request->name), kept, whole, wanted);
    diag_note(request->diags, "fix: ask for a larger share, join its UV islands and loose pieces, or model that level");
}

Cooked cook_prepared_mesh(const CookRequest *request, const MeshCooker *cooker, const PreparedMesh *prepared,
                          Reduction reduction) {
    if (!prepared->slots)
        return (Cooked){0};
    Arena scratch = {0};
    IndexedMesh mesh = reduction_is_none(reduction)
                           ? prepared->indexed
                           : indexed_simplify(&scratch, &cooker->meshopt, &prepared->indexed, reduction);
    warn_if_unreduced(request, prepared->indexed.index_count / 3, mesh.index_count / 3, reduction);
    Attributes streams = cooked_streams(&scratch, &cooker->options, &mesh);
    CookWriter writer = cook_begin(request, sizeof(pcf_mesh));
    pcf_mesh body = {.vertex_count = mesh.vertex_count};
    write_stream_table(&writer, &cooker->options, &streams, &body);
    if (cook_spend(&writer, mesh.index_count * pcf_index_size(mesh.vertex_count))) {
        buffer_reserve(&writer.out, (size_t)writer.spent + SMALL_TABLES);
        os_expect_to_fill(writer.out.data, writer.out.capacity);
        write_triangles(&writer, cooker->space, &mesh, prepared->slots, &body);
        write_vertices(&writer, cooker, &streams, &body);
        write_blend_shapes(&writer, cooker->space, &prepared->source, &streams, &body);
    }
    arena_free(&scratch);
    return cook_finish(&writer, PCF_MESH, &body, sizeof body);
}

Cooked cook_mesh(const CookRequest *request, const MeshOptions *options, const Mesh *mesh, const StrVec *slots) {
    MeshCooker cooker;
    if (!mesh_cooker_make(request, options, &cooker))
        return (Cooked){0};
    PreparedMesh prepared = cook_prepare_mesh(request, &cooker, mesh, slots, (Repairs){0});
    return cook_prepared_mesh(request, &cooker, &prepared, (Reduction){0});
}
