// A scene's skeleton and clips: the job that cooks them, and the one that tries a clip on another file's skeleton.
#include "cook/animation/animation.h"
#include "cook/animation/binding.h"
#include "pipeline/views.h"

#define PRODUCT_RIG STR("rig")

void put_animation_parts(Run *run, const Generation *generation, Parts *parts) {
    const Rig *rig = &generation->rig;
    if (rig->bones.count == 0)
        return;
    parts_add(run->arena, parts, PART_SKELETON, (Str){0}, (StrVec){0});
    for (size_t i = 0; i < rig->clips.count; i++)
        parts_add(run->arena, parts, PART_CLIP, rig->clips.items[i].key, (StrVec){0});
    run_put_product(run, PRODUCT_RIG, rig_save(run->arena, rig));
}

// Each is a product too, under its own name.
static void put_cooked(Run *run, Str name, Cooked cooked) {
    run_put_output(run, cooked_file_name(run->arena, name), cooked.bytes);
    run_put_product(run, name, cooked.bytes);
}

void job_animation(Run *run) {
    const Asset *asset = job_subject(run);
    Scene scene = {0};
    Str saved;
    if (!asset || !job_read_or_block(run, JOB_GENERATE, asset->name, PRODUCT_RIG, &saved) ||
        !job_load_section(run, asset->name, SECTION_OUTLINE, &scene) ||
        !job_load_section(run, asset->name, SECTION_MOTION, &scene))
        return;
    Rig rig = rig_load(run->arena, saved, scene.nodes.count);
    CookRequest request = {run->arena, &job_reader(run)->reader, run->diags,
                           scene_part_name(run->arena, asset->name, "skeleton", (Str){0}), .file = asset->file};
    put_cooked(run, request.name, cook_skeleton(&request, &scene, &rig));
    Portions portions = portions_make(run->arena, &scene, &rig);
    for (size_t i = 0; i < rig.clips.count; i++) {
        request.name = scene_part_name(run->arena, asset->name, "clip", rig.clips.items[i].key);
        put_cooked(run, request.name, cook_clip(&request, &portions, &rig.clips.items[i]));
    }
}

// False if it is missing or broken, which is reported where it is named. The name is a key already, so the scene's
// list of parts, which may be long, is not needed.
static bool read_cooked(Run *run, Str name, Found *found) {
    Reader *reader = &job_reader(run)->reader;
    *found = reader->find_owner(reader, name);
    return found->outcome == OUTCOME_FOUND &&
           run_read_product(run, (JobName){JOB_ANIMATION, found->owner}, name, &found->bytes) == PRODUCT_FOUND;
}

void job_binding(Run *run) {
    size_t end = str_find_last(run->subject, '\n');
    Str clip_name = str_prefix(run->subject, end);
    Str skeleton_name = str_skip(run->subject, end + 1);
    Found clip;
    Found skeleton;
    if (read_cooked(run, clip_name, &clip) && read_cooked(run, skeleton_name, &skeleton))
        binding_check(&(CookRequest){run->arena, NULL, run->diags, clip_name, .file = clip.file}, clip.bytes,
                      skeleton_name, skeleton.bytes);
}
