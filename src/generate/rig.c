#include "generate/rig.h"

#include "base/hash.h"
#include "base/path.h"

static void add_bone(SceneView *view, Rig *rig, uint32_t index) {
    const Node *node = &view->scene.nodes.items[index];
    uint32_t parent = node->parent == NO_INDEX ? NO_INDEX : rig->bone_of[node->parent];
    bool is_bone = node->kind == NODE_BONE || node->is_joint;
    VEC_PUSH(view->views->arena, &rig->bones,
             (RigBone){scene_node_name(&view->scene, node), {index, .parent = parent}, is_bone || node->is_animated});
    // Blender's armature is such a parent.
    if (is_bone && parent != NO_INDEX)
        rig->bones.items[parent].can_move = true;
}

Rig rig_of_nodes(SceneView *view, const Steerings *steerings) {
    const Scene *scene = &view->scene;
    Rig rig = {.conversion = view->conversion};
    bool is_wanted = false;
    for (size_t i = 0; i < scene->nodes.count && !is_wanted; i++)
        is_wanted = scene->nodes.items[i].is_posed && !steerings->is_excluded[i];
    if (!is_wanted)
        return rig;
    bool *is_bone = ARENA_ARRAY(view->views->arena, bool, scene->nodes.count);
    for (size_t i = scene->nodes.count; i-- > 0;) {
        const Node *node = &scene->nodes.items[i];
        is_bone[i] |= node->is_joint || (node->is_posed && !steerings->is_excluded[i]);
        if (is_bone[i] && node->parent != NO_INDEX)
            is_bone[node->parent] = true;
    }
    rig.bone_of = ARENA_RAW(view->views->arena, uint32_t, scene->nodes.count);
    for (uint32_t i = 0; i < scene->nodes.count; i++) {
        rig.bone_of[i] = is_bone[i] ? (uint32_t)rig.bones.count : NO_INDEX;
        if (is_bone[i])
            add_bone(view, &rig, i);
    }
    return rig;
}

// What makes a claim to a name weaker, each more than all before it.
enum { LOST_NAMESPACE = 1, IS_NO_JOINT = 2, IS_FORMER = 4, WEAKNESS_COUNT = 8 };

typedef struct Claim {
    uint64_t alias;
    uint32_t bone;
    unsigned weakness;
} Claim;

typedef struct Claims {
    Arena *arena;
    VEC(Claim) list; // Bone by bone.
    Buffer text;
} Claims;

static void add_step(Buffer *text, Str step, bool keeps_namespace) {
    step = path_without_suffix(step, NULL);
    size_t colon = keeps_namespace ? NOT_FOUND : str_find_last(step, ':');
    size_t start = colon == NOT_FOUND || colon + 1 == step.size ? 0 : colon + 1;
    buffer_add(text, step_decode(text->arena, str_skip(step, start)));
}

// A path starts with a slash, so that it is never taken for a name.
static void claim_path(Claims *claims, Claim claim, const char *prefix, Str path) {
    for (int round = 0; round < 4; round++) {
        bool is_whole = round % 2 == 0;
        claims->text.size = 0;
        buffer_add_text(&claims->text, prefix);
        for (Str rest = is_whole ? path : path_file_name(path); rest.size;) {
            buffer_add_text(&claims->text, is_whole ? "/" : "");
            add_step(&claims->text, str_cut(&rest, '/'), round < 2);
        }
        claim.weakness |= round < 2 ? 0U : LOST_NAMESPACE;
        claim.alias = hash_fnv(buffer_text(&claims->text));
        VEC_PUSH(claims->arena, &claims->list, claim);
    }
}

static void claim_paths(Claims *claims, Claim claim, const char *prefix, const NodeIndex *index, uint32_t node) {
    claim_path(claims, claim, prefix, index->paths[node]);
    claim.weakness |= IS_FORMER;
    for (size_t i = 0; i < index->former_paths[node].count; i++)
        claim_path(claims, claim, prefix, index->former_paths[node].items[i]);
}

// A mesh is often called like a joint. So one with blend shapes has its names once more, where no joint competes.
static void claim_aliases(Claims *claims, SceneView *view, uint32_t bone, uint32_t node) {
    const Node *bearer = &view->scene.nodes.items[node];
    const Properties *properties = &bearer->properties;
    Str own = str_format(claims->arena, "\n%.*s\n%.*s", STR_ARG(view->name), STR_ARG(view->keys.nodes.items[node]));
    VEC_PUSH(claims->arena, &claims->list, (Claim){hash_fnv(own), bone, 0});
    VEC_EACH (const Property, stamp, properties) {
        if (str_is(stamp->name, STAMP_PROPERTY) && (stamp->type != PROPERTY_STRING || str_trim(stamp->text).size))
            VEC_PUSH(claims->arena, &claims->list,
                     (Claim){hash_mix(hash_fnv(stamp->text), (uint64_t)stamp->integer), bone, 0});
    }
    Claim claim = {.bone = bone, .weakness = bearer->kind == NODE_BONE || bearer->is_joint ? 0U : IS_NO_JOINT};
    claim_paths(claims, claim, "", view_index(view), node);
    if (bearer->mesh != NO_INDEX && view->scene.meshes.items[bearer->mesh].channel_count > 0)
        claim_paths(claims, claim, "\t", view_index(view), node);
}

// A name goes to the strongest claim. One that several have an equal claim to tells nothing.
void rig_add_aliases(SceneView *view, Rig *rig) {
    Arena scratch = {0};
    Claims claims = {&scratch, .text = {.arena = &scratch}};
    for (uint32_t i = 0; i < rig->bones.count; i++)
        claim_aliases(&claims, view, i, rig->bones.items[i].plain.node);
    IdMap firsts = {0};
    bool *wins = ARENA_ARRAY(&scratch, bool, claims.list.count);
    for (unsigned round = 0; round < WEAKNESS_COUNT; round++) {
        for (uint32_t i = 0; i < claims.list.count; i++) {
            const Claim *claim = &claims.list.items[i];
            uint32_t first = claim->weakness == round ? id_map_add(&scratch, &firsts, claim->alias, i) : NO_INDEX;
            const Claim *rival = first == NO_INDEX ? NULL : &claims.list.items[first];
            if (first == i || (rival && rival->bone != claim->bone && rival->weakness == claim->weakness))
                wins[first] = first == i;
        }
    }
    for (size_t i = 0; i < claims.list.count; i++) {
        RigBone *bone = &rig->bones.items[claims.list.items[i].bone];
        if (!wins[i])
            continue;
        if (bone->plain.alias_count++ == 0)
            bone->plain.first_alias = (uint32_t)rig->aliases.count;
        VEC_PUSH(view->views->arena, &rig->aliases, claims.list.items[i].alias);
    }
    arena_free(&scratch);
}
