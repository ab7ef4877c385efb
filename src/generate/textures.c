#include "generate/textures.h"

#include "base/path.h"
#include "texture/decode.h"
#include "texture/formats.h"

const char *const MAP_WORDS[MAP_COUNT] = {"base_color", "metallic_roughness", "normal", "occlusion", "emissive"};

// One map of one material that is a part of the scene.
typedef struct PartUse {
    MapChoice *choice;
    uint32_t part;
    Str plain;
    Str distinct;
} PartUse;

typedef struct Planner {
    SceneView *view;
    Arena *arena;
    SceneTextures *textures;
    FoundImage **images; // By the scene's. Null until it is looked for.
    StrMap by_wish;      // Into the parts.
    VEC(PartUse) uses;
} Planner;

// What one map of one material is to be.
typedef struct Wish {
    TextureRecipe recipe;
    const TextureUse *uses[MAP_MAX_IMAGES]; // By source.
    size_t count;
    bool is_packed; // It is not just the image's own channels.
} Wish;

static uint32_t add_source(Wish *wish, const TextureUse *use) {
    for (uint32_t i = 0; i < wish->count; i++)
        if (wish->uses[i]->plain.texture == use->plain.texture)
            return i;
    wish->uses[wish->count] = use;
    return (uint32_t)wish->count++;
}

static Wish wish_whole(const TextureUse *use, pc_texture_usage usage) {
    return (Wish){{.usage = usage}, {use}, .count = use != NULL};
}

static void pack_channel(Wish *wish, size_t channel, const TextureUse *use, PickKind usual) {
    static const PickKind kinds[] = {
        [CHANNEL_GREY] = PICK_LUMINANCE, [CHANNEL_ALPHA] = PICK_ALPHA, [CHANNEL_RED] = PICK_RED};
    wish->is_packed = true;
    wish->recipe.channels[channel] =
        use ? (ChannelPick){use->plain.channel == CHANNEL_USUAL ? usual : kinds[use->plain.channel],
                            add_source(wish, use), .is_inverted = use->plain.is_inverted}
            : (ChannelPick){PICK_CONSTANT, .constant = 1};
}

// The share of the texture's own alpha that passes, with what the material's properties say. Zero unless it is cut out.
static float cutoff_of(const Planner *planner, uint32_t material) {
    const pc_material *values = &planner->view->scene.materials.items[material].values;
    const Steering *steering = planner->view->steerings.of_materials[material];
    const Value *mode = steering_material_value(planner->view, steering, "alpha_mode");
    const Value *cutoff = steering_material_value(planner->view, steering, "alpha_cutoff");
    if ((mode ? mode->bits : values->alpha_mode) != PC_ALPHA_MASK || values->base_color[3] <= 0)
        return 0;
    double share = (cutoff ? cutoff->real : values->alpha_cutoff) / values->base_color[3];
    return share > 0 && share <= 1 ? (float)share : 0;
}

// An image that is both the colour and the opacity has that in its alpha already.
static Wish wish_base_color(const Material *material) {
    const TextureUse *color = material_map(material, TEXTURE_BASE_COLOR);
    const TextureUse *opacity = material_map(material, TEXTURE_OPACITY);
    Wish wish = wish_whole(color, PC_TEXTURE_COLOR);
    if (!opacity || (color && color->plain.texture == opacity->plain.texture && !opacity->plain.is_inverted &&
                     opacity->plain.channel != CHANNEL_GREY))
        return wish;
    for (size_t channel = 0; channel < 3 && !color; channel++)
        pack_channel(&wish, channel, NULL, PICK_CONSTANT);
    pack_channel(&wish, 3, opacity, PICK_OPACITY);
    return wish;
}

// One image for both is either grey or packed as in glTF, and either way it serves as it is.
static Wish wish_metallic_roughness(const Material *material) {
    const TextureUse *metallic = material_map(material, TEXTURE_METALLIC);
    const TextureUse *roughness = material_map(material, TEXTURE_ROUGHNESS);
    if (!metallic && !roughness)
        return wish_whole(material_map(material, TEXTURE_METALLIC_ROUGHNESS), PC_TEXTURE_DATA);
    if (metallic && roughness && metallic->plain.texture == roughness->plain.texture && !roughness->plain.is_inverted)
        return wish_whole(roughness, PC_TEXTURE_DATA);
    Wish wish = wish_whole(NULL, PC_TEXTURE_DATA);
    const TextureUse *by_channel[] = {NULL, roughness, metallic, NULL};
    for (size_t channel = 0; channel < COUNT_OF(by_channel); channel++)
        pack_channel(&wish, channel, by_channel[channel], PICK_LUMINANCE);
    return wish;
}

static Wish wish_for(const Planner *planner, uint32_t index, MaterialMap map) {
    const Material *material = &planner->view->scene.materials.items[index];
    Wish wish;
    switch (map) {
    case MAP_BASE_COLOR:
        wish = wish_base_color(material);
        wish.recipe.alpha_cutoff = wish.count ? cutoff_of(planner, index) : 0;
        return wish;
    case MAP_METALLIC_ROUGHNESS: return wish_metallic_roughness(material);
    case MAP_NORMAL:
        wish = wish_whole(material_map(material, TEXTURE_NORMAL), PC_TEXTURE_NORMAL);
        wish.is_packed = wish.recipe.channels[1].is_inverted = wish.count && wish.uses[0]->plain.is_inverted;
        return wish;
    case MAP_OCCLUSION: return wish_whole(material_map(material, TEXTURE_OCCLUSION), PC_TEXTURE_DATA);
    default: return wish_whole(material_map(material, TEXTURE_EMISSIVE), PC_TEXTURE_COLOR);
    }
}

static const FoundImage *image_of(Planner *planner, const TextureUse *use) {
    Views *views = planner->view->views;
    FoundImage **image = &planner->images[use->plain.texture];
    if (!*image) {
        *image = ARENA_NEW(planner->arena, FoundImage);
        views->find_image(views, planner->view, &planner->view->scene.textures.items[use->plain.texture], *image);
        if ((*image)->file.size)
            VEC_PUSH(planner->arena, &planner->textures->files, (*image)->file);
    }
    return *image;
}

// Its file's name without the ending, or else its own name. It may have neither.
static Str stem_of(const Planner *planner, const TextureUse *use) {
    const Texture *image = &planner->view->scene.textures.items[use->plain.texture];
    Str name = texture_file_name(planner->arena, image);
    if (!name.size)
        name = image->name;
    bool has_ending = image->path.size || image->absolute_path.size || image_has_extension(name);
    return step_encode(planner->arena, has_ending ? str_prefix(name, str_find_last(name, '.')) : name);
}

// A name says nothing of the order of things in the file, nor of what else uses the image.
static Str plain_key(const Planner *planner, const Wish *wish, uint32_t material, MaterialMap map) {
    Buffer key = {.arena = planner->arena};
    bool is_named = true;
    for (size_t i = 0; i < wish->count; i++) {
        Str stem = stem_of(planner, wish->uses[i]);
        is_named &= stem.size > 0;
        buffer_format(&key, "%s%.*s", i ? "+" : "", STR_ARG(stem));
    }
    if (wish->recipe.alpha_cutoff > 0)
        buffer_add_text(&key, "/cutout");
    else if (wish->is_packed)
        buffer_format(&key, "/%s", MAP_WORDS[map]);
    else if (wish->recipe.usage != PC_TEXTURE_COLOR)
        buffer_format(&key, "/%s", TEXTURE_USAGES[wish->recipe.usage]);
    return is_named ? buffer_text(&key)
                    : str_format(planner->arena, "%.*s/%s", STR_ARG(planner->view->keys.materials.items[material]),
                                 MAP_WORDS[map]);
}

static SceneTexture make_part(Planner *planner, const Wish *wish, Str key) {
    const pc_sampling *sampling = &wish->uses[0]->sampling;
    SceneTexture part = {key, .recipe = wish->recipe};
    part.recipe.wrap[0] = sampling->wrap_u;
    part.recipe.wrap[1] = sampling->wrap_v;
    for (size_t i = 0; i < wish->count; i++) {
        const FoundImage *image = image_of(planner, wish->uses[i]);
        Str stem = stem_of(planner, wish->uses[i]);
        if (image->fault)
            VEC_PUSH(planner->arena, &part.faults, *image->fault);
        part.recipe.sources[i] = image->file.size ? (ImageSource){.file = image->file}
                                                  : (ImageSource){planner->view->file, .name = stem.size ? stem : key};
        if (!image->file.size)
            part.embedded[i] = planner->view->scene.textures.items[wish->uses[i]->plain.texture].digest;
    }
    return part;
}

// Wishes for the same channels of the same images are one part, whatever their wrapping.
static void use_part(Planner *planner, const Wish *wish, uint32_t material, MaterialMap map) {
    SceneTextures *textures = planner->textures;
    SceneTexture alike = {.recipe = wish->recipe};
    for (size_t i = 0; i < wish->count; i++)
        alike.embedded[i].low = wish->uses[i]->plain.texture;
    uint32_t index = str_map_add(planner->arena, &planner->by_wish, scene_texture_save(planner->arena, &alike),
                                 (uint32_t)textures->parts.count);
    Str plain = plain_key(planner, wish, material, map);
    if (index == textures->parts.count) {
        SceneTexture part = make_part(planner, wish, plain);
        VEC_PUSH(planner->arena, &textures->parts, part);
    }
    Str distinct = str_format(planner->arena, "%.*s~~%.*s/%s", STR_ARG(plain),
                              STR_ARG(planner->view->keys.materials.items[material]), MAP_WORDS[map]);
    VEC_PUSH(planner->arena, &planner->uses, (PartUse){&textures->maps[material][map], index, plain, distinct});
}

static void choose(Planner *planner, uint32_t material, MaterialMap map) {
    Views *views = planner->view->views;
    Wish wish = wish_for(planner, material, map);
    if (wish.count == 0)
        return;
    Str shared = wish.is_packed ? (Str){0} : image_of(planner, wish.uses[0])->asset;
    if (shared.size && wish.recipe.alpha_cutoff > 0 && !views->is_cut_out(views, shared))
        shared = (Str){0};
    planner->textures->maps[material][map] = (MapChoice){shared, &wish.uses[0]->sampling};
    if (!shared.size)
        use_part(planner, &wish, material, map);
}

// A name that two parts could bear goes to neither, or a re-export would hand its references to the newcomer.
static void name_parts(Planner *planner) {
    Arena *arena = planner->arena;
    SceneTextures *textures = planner->textures;
    StrMap claimed = {0};
    StrMap contested = {0};
    for (size_t i = 0; i < planner->uses.count; i++) {
        const PartUse *use = &planner->uses.items[i];
        if (str_map_add(arena, &claimed, use->plain, use->part) != use->part)
            str_map_add(arena, &contested, use->plain, 0);
    }
    for (size_t i = 0, named = 0; i < planner->uses.count; i++) {
        const PartUse *use = &planner->uses.items[i];
        SceneTexture *part = &textures->parts.items[use->part];
        Str own = str_map_get(&contested, use->plain) == NO_INDEX ? use->plain : use->distinct;
        if (use->part == named) {
            part->key = own;
            named++;
        }
        if (!str_equal(own, part->key))
            VEC_PUSH(arena, &textures->aliases, (PartAlias){own, use->part});
        if (!str_equal(own, use->distinct))
            VEC_PUSH(arena, &textures->aliases, (PartAlias){use->distinct, use->part});
        use->choice->asset = scene_part_name(arena, planner->view->name, "texture", part->key);
    }
}

typedef struct Keyed {
    Str key;
    uint32_t material;
} Keyed;

const SceneTextures *view_textures(SceneView *view) {
    if (view->textures)
        return view->textures;
    Arena *arena = view->views->arena;
    size_t count = view->scene.materials.count;
    Planner planner = {view, arena, ARENA_NEW(arena, SceneTextures),
                       .images = ARENA_ARRAY(arena, FoundImage *, view->scene.textures.count)};
    planner.textures->maps = arena_zeroed(arena, count, sizeof *planner.textures->maps);
    Keyed *order = ARENA_RAW(arena, Keyed, count);
    for (uint32_t i = 0; i < count; i++)
        order[i] = (Keyed){view->keys.materials.items[i], i};
    sort_items(order, count, sizeof *order, str_compare_items);
    for (size_t i = 0; i < count; i++)
        for (MaterialMap map = 0; map < MAP_COUNT; map++)
            choose(&planner, order[i].material, map);
    name_parts(&planner);
    return view->textures = planner.textures;
}

static void transfer(Wire *wire, SceneTexture *texture) {
    TextureRecipe *recipe = &texture->recipe;
    WIRE_PLAIN(wire, recipe->usage);
    WIRE_PLAIN(wire, recipe->alpha_cutoff);
    WIRE_PLAIN(wire, recipe->wrap);
    WIRE_PLAIN(wire, texture->embedded);
    for (size_t i = 0; i < MAP_MAX_IMAGES; i++) {
        wire_str(wire, &recipe->sources[i].file);
        wire_str(wire, &recipe->sources[i].name);
    }
    for (ChannelPick *pick = recipe->channels; pick < recipe->channels + COUNT_OF(recipe->channels); pick++) {
        WIRE_PLAIN(wire, pick->kind);
        WIRE_PLAIN(wire, pick->source);
        WIRE_PLAIN(wire, pick->is_inverted);
        WIRE_PLAIN(wire, pick->constant);
    }
}

Str scene_texture_save(Arena *arena, const SceneTexture *texture) {
    Wire wire = wire_saver(arena);
    SceneTexture copy = *texture;
    transfer(&wire, &copy);
    return buffer_text(&wire.output);
}

SceneTexture scene_texture_load(Arena *arena, Str bytes) {
    Wire wire = wire_loader(arena, bytes);
    SceneTexture texture = {0};
    transfer(&wire, &texture);
    return texture;
}
