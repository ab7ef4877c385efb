"""What the first release wrote, and what its users wrote for it, must open in every later one."""
import re
import shutil

import pytest

from support.frozen import FROZEN, LEVEL, thaw
from support.project import fnv
from support.stages import Stages

# Reads every kind of cooked file, and a value of every built-in type and every kind of field.
GAME = r"""
#include <precast/animation.h>
#include <precast/texture.h>
#define IS(text, expected) (strcmp(text, expected) == 0)
#define NEAR(number, expected) (fabs((number) - (expected)) < 1e-3)

static void check_entities(void) {
    uint32_t row;
    const pc_prefab *prefab = pc_world_origin(world, AT("car"), &row);
    CHECK(pc_prefab_entity(prefab, row).layer.index == 1 && pc_prefab_entity(prefab, row).tag_count == 2);
    CHECK(IS(pc_prefab_tag(prefab, row, 0).name, "loot") && pc_prefab_tag(prefab, row, 0).index == 1);
    pc_world_origin(world, AT("car/carBody"), &row);
    CHECK(IS(pc_prefab_entity(prefab, row).name, "body_final") && OF("car/carBody", Health)->max == 250);
    CHECK(pc_instance_find_id(context, level, SAVED_ID) == AT("car/carBody/spoiler"));
    CHECK(OF("car/carBody/spoiler", Health)->max == 20 && !AT("captain/hat"));
    CHECK(pc_world_next_sibling(world, AT("captain")) == AT("car/carBody/headlight_left"));
    CHECK(!pc_world_is_active(world, AT("car/carBody/headlight_left")) && !OF("car/carBody/headlight_left", Light));
    CHECK(OF("car/carBody/attachment_back_left", Mesh)->asset == ID("car.fbx#mesh/wheel"));
    CHECK(pc_world_parent(world, AT("cat")) == AT("shed/shed/door") && OF("shed/shed/door", Door)->width == 1.5f);
    CHECK(OF("yard/100", Health)->max == 30 && OF("yard/100", Health)->team == TEAM_RED);
    float matrix[16];
    CHECK(pc_matrix(context, host, AT("car/tire"), matrix) && NEAR(matrix[3], 1) && NEAR(matrix[7], 0.35));
}

static void check_fields(void) {
    const GameBag *bag = OF("captain", Bag);
    CHECK(bag->items.count == 1 && IS(bag->items.items[0].name.data, "coin") && bag->items.items[0].count == 9);
    CHECK(bag->friends.items[1] == AT("captain/dog") && bag->sizes[1] == 9 && IS(bag->label, "kit"));
    CHECK(bag->senses == (SEES | HEARS) && bag->serial == 9007199254740993u && bag->weight == 0.1 && bag->is_open);
    CHECK(bag->offset.z == 3 && bag->extra.type == PC_VALUE_STRING && IS(bag->extra.text.data, "note"));
    const Health *health = OF("captain", Health);
    CHECK(health->max == 30 && health->team == TEAM_RED && health->guard == AT("captain/dog"));
    pc_asset wreck = OF("car/carBody/spoiler", Health)->wreck;
    CHECK(!pc_get_prefab(context, wreck) && pc_acquire(context, wreck) == PC_OK);
    CHECK(pc_prefab_count(pc_get_prefab(context, wreck)) == 2);
}

static void check_built_ins(void) {
    CHECK(OF("car/carBody/headlight_right", Light)->type == PC_LIGHT_SPOT && OF("props", Camera)->fov_y == 0.5f);
    CHECK(OF("props", RigidBody)->mass == 12 && OF("props", Shear)->xy == 0.25f);
    CHECK(OF("props", Lod)->levels.items[1].threshold == 20);
    CHECK(OF("props", MoreColliders)->colliders.items[0].radius == 2);
    CHECK(IS(OF("shed/shed/door", Properties)->values.items[0].value.text.data, "Cooper"));
    CHECK(OF("walker/hip/arm", Bone)->animator == AT("walker") && OF("walker/body", Skin)->animator == AT("walker"));
}

static void check_art(void) {
    const pc_mesh_view *hut = pc_get_mesh(context, OF("shed/shed", Mesh)->asset);
    CHECK(hut->index_count == 3 && hut->max[0] == 2 && IS(hut->parts[0].slot.data, "plaster"));
    float normal[4];
    pc_mesh_read(hut, pc_mesh_find_stream(hut, PC_STREAM_NORMAL, 0), pc_mesh_index(hut, 2), normal);
    CHECK(fabs(normal[0] - 0.588) < 0.01 && fabs(normal[2] + 0.784) < 0.01);
    pc_asset plaster = pc_mesh_material(OF("shed/shed", Mesh), hut->parts);
    const pc_material *wall = pc_get_data(context, plaster, PC_TYPE_Material);
    const pc_mesh *body = OF("car/carBody", Mesh);
    const pc_mesh_part *parts = pc_get_mesh(context, body->asset)->parts;
    for (int i = 0; i < 3; i++)
        CHECK((pc_mesh_material(body, &parts[i]) == ID("wall.asset.json")) == IS(parts[i].slot.data, "paint"));
    CHECK(!pc_mesh_material(body, hut->parts));
    const pc_texture_view *brick = pc_get_texture(context, wall->base_color_map);
    CHECK(wall->roughness == 0.25f && brick->is_srgb && brick->level_count == 3);
    CHECK(memcmp((const char *)brick->levels[0].bytes + 4, "\xc8\x0a\x00\xff", 4) == 0);
    const pc_texture_view *bumps = pc_get_texture(context, wall->normal_map);
    CHECK(bumps->format == PC_TEXTURE_BC5 && bumps->usage == PC_TEXTURE_NORMAL && bumps->width == 32);
    const pc_shape_view *hull = pc_get_shape(context, OF("shed/shed/door", Collider)->mesh);
    const pc_shape_view *walls = pc_get_shape(context, OF("shed/shed/UCX_walls", Collider)->mesh);
    CHECK(hull->polygon_count == 4 && walls->triangle_count == 4 && walls->max[1] == 3);
    CHECK(IS(walls->surfaces[walls->triangle_surfaces[3]].data, "stone"));
}

static void check_animation(void) {
    const pc_skeleton *skeleton = pc_get_skeleton(context, OF("walker", Animator)->skeleton);
    const pc_clip *walk = pc_get_clip(context, OF("walker", Animator)->clip);
    uint32_t targets[8];
    pc_pose poses[3];
    CHECK(skeleton->bone_count == 3 && walk->loops && walk->track_count <= 8);
    CHECK(pc_bind_clip(walk, skeleton, targets) == 0 && NEAR(pc_root_motion(walk, 0, 3).position[2], 6));
    pc_sample_clip(walk, targets, 1, memcpy(poses, skeleton->rest, sizeof poses), NULL);
    CHECK(NEAR(poses[pc_find_bone(skeleton, "arm")].position[1], 2));
}

static void check_data(int stick_damage) {
    const Weapon *magic = pc_get_data(context, OF("captain", Bag)->weapon, PC_TYPE_Weapon);
    CHECK(magic->damage == 2000 && magic->chance == 0.5f && IS(magic->title.data, "\xc3\x89p\xc3\xa9" "e"));
    CHECK(pc_acquire(context, ID("weapons.csv")) == PC_OK);
    CHECK(pc_acquire(context, ID("car.fbx#file/wheels.txt")) == PC_OK);
    const Weapon *stick = pc_find_row(pc_get_table(context, ID("weapons.csv"), PC_TYPE_Weapon), "stick");
    CHECK(stick->damage == stick_damage && stick->chance == 0.025f);
    size_t size;
    CHECK(*(const char *)pc_get_file(context, ID("car.fbx#file/wheels.txt"), &size) == '4' && size == 1);
}
""".replace("SAVED_ID", f"{fnv('car/carBody/spoiler')}u")


@pytest.fixture
def project(tmp_path):
    return thaw(tmp_path)


def play(project, *mounts, is_patched=True):
    mounted = " && ".join(f'pc_mount(context, "{each.as_posix()}") == PC_OK' for each in mounts)
    Stages(project).play(f"""
        CHECK(open_game((pc_files){{0}}) && {mounted} && pc_acquire(context, ID("{LEVEL}")) == PC_OK);
        CHECK(pc_spawn(context, &(pc_spawn_desc){{ID("{LEVEL}"), host}}, &level) == PC_OK);
        check_entities(), check_fields(), check_built_ins(), check_art(), check_animation();
        check_data({5 if is_patched else 3});
        CHECK(pc_acquire(context, ID("levels/old.prefab.json")) == {"PC_ERROR_MISSING" if is_patched else "PC_OK"});
        """, GAME, ["-Iinclude", "-DSLOTS=2"])


def test_the_cooked_files_are_of_every_kind_that_version_1_stores():
    kinds = {path.read_bytes()[12] for path in (FROZEN / "files").iterdir()}
    assert kinds == set(range(1, 10))


@pytest.mark.parametrize("mounts", [["files"], ["base.pack"], ["base.pack", "patch.pack"]], ids="+".join)
def test_cooked_data_loads(project, mounts):
    play(project, *[FROZEN / each for each in mounts], is_patched=mounts != ["base.pack"])


def test_cooked_data_fits_the_types_file_that_was_written_with_it(project):
    shutil.copy(FROZEN / "written.types.json", project.root)
    project.write("precast.json", re.sub(r'"types": \[.*?\]', '"types": ["written.types.json"]',
                                         (project.root / "precast.json").read_text()))
    play(project, FROZEN / "files")


def test_the_sources_build_to_the_same_values_with_their_identity_files_as_they_are(project):
    assert project.build("--locked", "--strict").diagnostics == []
    play(project, project.root / "cooked/v1/host")


def test_the_sources_build_for_their_other_platform(project):
    entities = project.dump(LEVEL, "--platform", "console")
    assert entities["captain"]["components"]["Bag"]["offset"] == [300, -100, 200]
    assert project.run("dump", "notes/names.txt", "--platform", "console")["text"] == "Cooper\nWheelwright\n"


def test_stored_signatures_carry_overrides_across_a_later_rename(project):
    shutil.copy(FROZEN / "next_shed.glb", project.root / "assets/shed.glb")
    entities = project.dump(LEVEL)
    assert [(entities[each]["path"][1:], entities[each]["components"]["Health"]["max"])
            for each in ("shed/shed/door", "shed/shed/lamp")] == [(["barn", "gate"], 7), (["barn", "lantern"], 8)]
    assert entities["cat"]["path"] == ["shed", "barn", "gate", "cat"]


def test_a_patch_can_be_made_against_the_old_packs(project):
    project.run("pack", "--locked", "--base", FROZEN / "base.pack", "--base", FROZEN / "patch.pack",
                "-o", "next.pack").succeeds()
    play(project, FROZEN / "base.pack", FROZEN / "patch.pack", project.root / "next.pack")
