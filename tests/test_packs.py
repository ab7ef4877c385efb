"""Packs and patches: what ships, the file itself, and what a game reads from it."""
import fcntl
import json
import os
import random
import shutil
import struct

import pytest

from support import program
from support.game import compile_and_run
from support.project import Project, fnv

OK, MISSING, DAMAGED, MISMATCH = 0, 2, 3, 4
HEADER = struct.Struct("<8sIIQQQQQQ")
ENTRY = struct.Struct("<QQQQII")


def pack(project, *arguments, out="game.pack"):
    return project.run("pack", *arguments, "-o", out).succeeds()


def shipped(project, *arguments):
    return {each["name"]: each for each in project.run("pack", "--list", *arguments).succeeds()["assets"]}


def entries_of(path):
    """The offset, size and stored size of each asset."""
    data = path.read_bytes()
    count, start = HEADER.unpack_from(data)[2:4]
    assert len(data) == start + count * ENTRY.size
    return {asset: (offset, size, stored) for asset, offset, _, _, size, stored in ENTRY.iter_unpack(data[start:])}


def read(project, asset, *mounts):
    """The status that a game gets, and the file's text or the error."""
    status, text = program.output_of(program.built("unit/read_pack"), asset, *mounts, cwd=project.root).split(" ", 1)
    return int(status), text


def part(name):
    return f"car.glb#file/{name}"


def emit(project, **files):
    """Plain files are what a game without types can read."""
    project.car("car.glb")
    project.script("\n".join(f"manifest.emit({name!r}, {text!r})" for name, text in files.items()))


@pytest.fixture
def level(project):
    project.data("sword", type="Weapon", values={"title": "Sword"})
    project.prefab("unused")
    project.prefab("wreck", components={"Bag.later": "sword.asset.json"})
    return project.prefab("level", components={"Health.wreck": "wreck.prefab.json"},
                          entities={"car": {"prefab": project.car("car.glb")}})


def test_a_pack_has_what_its_roots_reach_and_says_why(project, level):
    assets = shipped(project, level)
    assert not list(project.root.glob("*.pack"))
    assert {name: (each["reason"], each.get("by")) for name, each in assets.items() if "#" not in name} == {
        level: ("named", None), "wreck.prefab.json": ("needed", level),
        "sword.asset.json": ("lazy", "wreck.prefab.json")}
    assert assets["car.glb#mesh/tire"]["by"] == level
    result = pack(project, f"assets/{level}")
    assert (result["packed"], result["size"]) == (len(assets), (project.root / "game.pack").stat().st_size)
    assert set(entries_of(project.root / "game.pack")) == set(map(fnv, assets))
    assert "needed lazily by wreck.prefab.json\n" in project.run_text("pack", level, "--list").stdout


def test_the_settings_give_the_roots(project, level):
    named = shipped(project, level)
    project.settings(roots=["level.*"])
    assets = shipped(project)
    assert set(assets) == set(named) and assets[level]["reason"] == "root"


def test_without_roots_all_that_is_cooked_ships(project, level):
    project.car("spare.glb")
    project.script("manifest.prefab()\nmanifest.mesh_group('all', [scene.find('tire')])", match="spare.glb")
    pack(project)
    assert {f"{asset:016x}.pc" for asset in entries_of(project.root / "game.pack")} == set(project.cooked())
    assert shipped(project)["unused.prefab.json"]["reason"] == "everything"


def test_a_scene_that_is_a_root_brings_its_prefabs_and_files(project):
    project.script("manifest.prefab('sport')\nmanifest.emit('notes', 'x')")
    assets = shipped(project, project.car("car.glb"))
    assert {name for name in assets if assets[name]["reason"] == "part"} == {"car.glb#prefab/sport", part("notes")}


def test_assets_that_need_each_other_ship_once(project):
    project.prefab("a", components={"Health.wreck": "b.prefab.json"})
    project.prefab("b", components={"Health.wreck": "a.prefab.json"})
    assert pack(project, "a.prefab.json", "a.prefab.json")["packed"] == 2


def test_the_bytes_depend_on_neither_folder_nor_threads_nor_history(project, level, tmp_path):
    pack(project, "wreck.prefab.json", level, "-j1")
    other = Project(tmp_path / "else where")
    shutil.copytree(project.root, other.root, dirs_exist_ok=True)
    other.forget()
    other.build()
    pack(other, level, "wreck.prefab.json", "-j4", out="new/other.pack")
    assert (project.root / "game.pack").read_bytes() == (other.root / "new/other.pack").read_bytes()


def test_an_unchanged_pack_is_left_alone(project, level):
    pack(project)
    before = (project.root / "game.pack").stat()
    pack(project)
    assert (project.root / "game.pack").stat().st_mtime_ns == before.st_mtime_ns
    assert [path.name for path in project.root.glob("game.pack*")] == ["game.pack"]


def test_entries_are_aligned_and_compressed_where_that_pays(project):
    project.car("car.glb")
    project.script("manifest.emit('text', 'tire ' * 9000)\nmanifest.emit('noise', random.Random(1).randbytes(50000))",
                   top="import random")
    pack(project)
    entries = entries_of(project.root / "game.pack")
    assert all(offset % 64 == 0 for offset, _, _ in entries.values())
    assert entries[fnv(part("text"))][2] < 1000
    offset, size, stored = entries[fnv(part("noise"))]
    assert size == stored
    assert (project.root / "game.pack").read_bytes()[offset:][:size] == project.cooked_file(part("noise")).read_bytes()
    assert read(project, part("text"), "game.pack") == (OK, "tire " * 9000)


def test_more_than_one_batch_is_written(project):
    project.car("car.glb")
    project.script("for i in range(4200):\n    manifest.emit(str(i), f'{i} ' * 50)")
    assert pack(project)["packed"] > 4200
    for index in random.Random(1).sample(range(4200), 20) + [999]:
        assert read(project, part(index), "game.pack") == (OK, f"{index} " * 50)


def test_a_game_spawns_from_a_pack_alone(project, level):
    def leave_only_the_pack():
        pack(project, level)
        project.forget()
        project.write("cooked/v1/host", (project.root / "game.pack").read_bytes())

    compile_and_run(project, level, """
        CHECK(pc_get_mesh(context, pc_asset_from_name("car.glb#mesh/tire"))->index_count > 0);
        pc_asset sword = pc_asset_from_name("sword.asset.json");
        CHECK(!pc_get_data(context, sword, PC_TYPE_Weapon) && pc_acquire(context, sword) == PC_OK);
        CHECK(pc_get_data(context, sword, PC_TYPE_Weapon));
        CHECK(pc_acquire(context, pc_asset_from_name("unused.prefab.json")) == PC_ERROR_MISSING);
    """, before_running=leave_only_the_pack)


def test_the_last_mount_wins_be_it_a_folder_or_a_pack(project):
    emit(project, a="packed", b="only packed")
    pack(project)
    emit(project, a="loose")
    project.build()
    assert read(project, part("a"), "game.pack", "cooked/v1/host") == (OK, "loose")
    assert read(project, part("a"), "cooked/v1/host/", "game.pack") == (OK, "packed")
    assert read(project, part("b"), "game.pack", "cooked/v1/host") == (OK, "only packed")


@pytest.fixture
def patched(project):
    """1.pack, 2.pack and 3.pack are whole, and 1-2.pack and 2-3.pack are patches."""
    emit(project, same="same", changed="1", gone="1", back="1")
    pack(project, out="1.pack")
    emit(project, same="same", changed="2", new="2")
    pack(project, out="2.pack")
    project.first_patch = pack(project, "--base", "1.pack", "--list", out="1-2.pack")
    emit(project, same="same", changed="3", new="2", back="1")
    pack(project, out="3.pack")
    pack(project, "--base", "1.pack", "--base", "1-2.pack", out="2-3.pack")
    return project


def test_a_patch_has_only_the_differences(patched):
    result = patched.first_patch
    assert [each["name"] for each in result["assets"] if not each["in_base"]] == [part("changed"), part("new")]
    assert (result["packed"], result["removed"], result["unchanged"]) == (2, 2, len(result["assets"]) - 2)
    assert set(entries_of(patched.root / "2-3.pack")) == {fnv(part("changed")), fnv(part("back"))}


def test_a_base_with_its_patches_reads_like_the_whole_pack(patched):
    for whole, mounts in [("2", "1 1-2"), ("3", "1 1-2 2-3"), ("3", "2 2-3")]:
        for name in map(part, ["same", "changed", "gone", "back", "new"]):
            assert read(patched, name, *(f"{each}.pack" for each in mounts.split())) == read(
                patched, name, f"{whole}.pack")
    assert read(patched, part("gone"), "1.pack", "1-2.pack")[0] == MISSING


def test_a_patch_removes_nothing_from_other_packs(patched):
    emit(patched, gone="of a mod")
    pack(patched, part("gone"), out="mod.pack")
    assert read(patched, part("gone"), "1.pack", "mod.pack", "1-2.pack") == (OK, "of a mod")
    assert read(patched, part("gone"), "mod.pack", "1.pack", "1-2.pack") == (OK, "of a mod")


def test_a_patch_is_refused_without_its_base(patched):
    for mounts in (["1-2.pack"], ["1.pack", "2-3.pack"], ["3.pack", "1-2.pack"], ["1.pack", "1-2.pack", "1-2.pack"]):
        status, message = read(patched, part("same"), *mounts)
        assert status == MISMATCH and message.startswith(mounts[-1])
    for bases in (["1-2.pack"], ["1.pack", "2.pack"]):
        result = patched.run("pack", "-o", "next.pack", *(f"--base={each}" for each in bases))
        assert result.error("pack-damaged", "fix: give --base")["file"] == bases[-1]


def test_a_patch_with_no_differences_can_be_mounted(project):
    emit(project, a="1")
    pack(project)
    assert pack(project, "--base", "game.pack", out="empty.pack")["packed"] == 0
    assert read(project, part("a"), "game.pack", "empty.pack") == (OK, "1")


@pytest.mark.parametrize("content, code, words", [
    (None, "file-missing", "cannot be read"), (b"", "pack-damaged", "empty"), (b"PK" * 99, "pack-damaged", "no pack"),
    (lambda whole: whole[:-1], "pack-damaged", "cut short"),
    (lambda whole: whole[:8] + b"\x09" + whole[9:], "pack-damaged", "pack version 9"),
], ids=["missing", "empty", "foreign", "cut", "newer"])
def test_a_bad_pack_is_refused_by_name(project, level, content, code, words):
    pack(project)
    if content is not None:
        project.write("old.pack", content((project.root / "game.pack").read_bytes()) if callable(content) else content)
    assert project.run("pack", "--base", "old.pack", "-o", "patch.pack").error(code, words)["file"] == "old.pack"
    assert not (project.root / "patch.pack").exists()
    status, message = read(project, level, "old.pack")
    assert status != OK and "old.pack" in message


def test_a_damaged_entry_spoils_no_other(project):
    emit(project, a="one " * 99, b="two")
    pack(project)
    data = bytearray((project.root / "game.pack").read_bytes())
    offset, _, stored = entries_of(project.root / "game.pack")[fnv(part("a"))]
    data[offset + stored - 3] ^= 1
    project.write("game.pack", bytes(data))
    status, message = read(project, part("a"), "game.pack")
    assert status == DAMAGED and "game.pack" in message
    assert read(project, part("b"), "game.pack") == (OK, "two")


def strain(project, asset, *packs):
    """Returns how many bytes one load reads."""
    return int(program.output_of(program.built("unit/strain_pack"), asset, *packs, cwd=project.root))


def test_the_runtime_survives_cut_and_changed_packs_and_failing_calls(project, level):
    pack(project, level)
    assert strain(project, "sword.asset.json", "game.pack") < (project.root / "game.pack").stat().st_size / 2
    strain(project, level, "game.pack")


def test_a_changed_pack_or_patch_is_never_misread(patched):
    strain(patched, part("changed"), "2.pack")
    strain(patched, part("changed"), "1.pack", "1-2.pack")


def test_an_error_leaves_the_old_pack(project, level):
    pack(project, level)
    before = (project.root / "game.pack").read_bytes()
    project.write("assets/unused.prefab.json", "{")
    pack(project, level)
    (project.root / "assets/sword.asset.json").unlink()
    project.run("pack", level, "-o", "game.pack").error("asset-missing", "sword.asset.json")
    project.run("pack", "levle.prefab.json", "-o", "game.pack").error("asset-missing", level)
    assert [path.read_bytes() for path in project.root.glob("game.pack*")] == [before]


def test_an_empty_project_has_nothing_to_pack(project):
    project.run("pack", "-o", "game.pack").error("asset-missing", "nothing to pack")


@pytest.mark.parametrize("arguments, words", [
    ([], "needs -o"), (["--list", "-o", ""], "needs -o"), (["--base", "old.pack", "-o", "./old.pack"], "its own base"),
    (["-o", "assets/level.prefab.json"], "would replace the source")])
def test_wrong_usage_replaces_nothing(project, level, arguments, words):
    project.write("old.pack", "old")
    result = project.run("pack", *arguments)
    assert result.status == 2 and result.error("usage", words)
    assert json.loads((project.root / "assets" / level).read_text())
    assert (project.root / "old.pack").read_text() == "old"


@pytest.mark.parametrize("key", ["manifest", "schema"])
def test_a_file_that_a_rule_names_is_not_replaced(project, level, key):
    project.write("rules/all.json", "{}")
    project.settings(rules=[{"match": "*.fbx", key: "rules/all.json"}])
    project.run("pack", "-o", "rules/all.json").error("usage", "would replace the source")


def test_what_cannot_be_written_is_an_error(project, level):
    os.mkfifo(project.root / "pipe")
    for out in ("assets", "pipe", "game.types.json/game.pack"):
        assert project.run("pack", "-o", out).error("file-unwritable")["file"] == out


def test_writers_take_turns_and_clear_what_a_killed_one_left(project, level):
    temporary = f".precast-{fnv('game.pack'):016x}.tmp"
    with open(project.write(temporary, "x" * 100000)) as partial:
        fcntl.flock(partial, fcntl.LOCK_EX)
        project.run("pack", "-o", "game.pack").error("file-unwritable")
    assert pack(project)["size"] == (project.root / "game.pack").stat().st_size
    assert not (project.root / temporary).exists()
