"""Comparing and merging, also through real git."""
import itertools
import json
import random

import pytest

from support import program
from support.editing import LAID_OUT_BY_HAND, edit, random_steps
from support.exports import box, glb, node, prop
from support.merging import FILE, LEVEL, changed, merge, settled


class Repository:
    def __init__(self, project):
        self.project = project
        project.write(".gitignore", "cooked/\n.precast/\n")
        self.git("init", "-b", "main")
        project.run("git-setup").succeeds()
        self.commit()

    def git(self, *arguments):
        return program.execute("git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", *arguments,
                               cwd=self.project.root)

    def commit(self):
        self.git("add", "-A")
        assert self.git("commit", "-m", "Work").returncode == 0

    def merge(self, ours, theirs):
        for branch, change in ((["-b", "theirs"], theirs), (["main"], ours)):
            self.git("checkout", *branch)
            change()
            self.commit()
        return self.git("merge", "theirs", "-m", "Merge")


@pytest.fixture
def street(project):
    project.car("car.glb")
    project.write(FILE, LAID_OUT_BY_HAND)
    project.build()
    return project


def test_git_keeps_both_sides_entities_fields_and_comments(street):
    ours = ['"d": {} // Last.', '"d": {}, // Last.\n        "e": {}', '"Post",', '"Post", "active": false,']
    theirs = [
        '"d": {} // Last.', '"d": {}, // Last.\n        // Mine.\n        "f": {}', '"Post"', '"Pole"', "Parked", "Left"
    ]
    done = Repository(street).merge(lambda: street.write(FILE, changed(LAID_OUT_BY_HAND, *ours)),
                                    lambda: street.write(FILE, changed(LAID_OUT_BY_HAND, *theirs)))
    assert done.returncode == 0, done.stderr
    assert (street.root / FILE).read_text() == changed(LAID_OUT_BY_HAND, *ours, '"e": {}',
                                                       '"e": {},\n        // Mine.\n'
                                                       '        "f": {}', *theirs[2:])


def test_a_git_conflict_shows_both_values_and_fails_the_build_until_it_is_settled(street):
    done = Repository(street).merge(lambda: street.edit(FILE, '"max": 1', '"max": 22'),
                                    lambda: street.edit(FILE, '"max": 1', '"max": 33'))
    assert done.returncode == 1
    assert f"{FILE}: error: a > tire > Health > max: ours is 22, and theirs is 33" in done.stderr
    assert street.run("build").error("merge-conflict")["file"] == FILE
    street.write(FILE, settled((street.root / FILE).read_text(), 2))
    assert street.component(LEVEL, "a/tire", "Health")["max"] == 33


WITHOUT_D = changed(LAID_OUT_BY_HAND, '"d": {} // Last.', "")
NO_BODY = changed(LAID_OUT_BY_HAND, '"prefab":"car.glb"}',
                  '"prefab":"car.glb", "overrides": {"carBody": {"remove": true}}}')


@pytest.mark.parametrize("swap", [False, True])
@pytest.mark.parametrize("one, other, kept", [
    (WITHOUT_D, ['"d": {}', '"d": {"name": "kept"}'], "kept"),
    (WITHOUT_D, ['"Post",', '"Post", "parent": "d",'], '"d": {}'),
    (WITHOUT_D, ['"Post",', '"Post", "before": "d",'], '"d": {}'),
    (WITHOUT_D, ['"Health.max": 5', '"Health.max": 5, "Bag.friends": ["d"]'], '"d": {}'),
    (NO_BODY, ['"Post",', '"Post", "parent": "b/carBody/spoiler",'], '"remove"'),
    (NO_BODY, ['"prefab":"car.glb"}', '"prefab":"car.glb", "overrides": {"carBody/spoiler": {"name": "kept"}}}'
               ], "kept"),
    (changed(LAID_OUT_BY_HAND, '"d": {}', '"d": {"components": {"Health.max": 22}}'),
     ['"d": {}', '"d": {"components": {"Health": {"max": 33}}}'], "33"),
    (changed(LAID_OUT_BY_HAND, '"d": {}', '"d": {"parent": "c"}'), ['"Post",', '"Post", "parent": "d",'
                                                                    ], '"parent": "c"'),
    (changed(LAID_OUT_BY_HAND, '"d": {}', '"d": {}, "e": {"name": "x"}'), ['"d": {}', '"d": {}, "e": {"active": true}'
                                                                           ], "x"),
], ids=["edited", "parented", "preceded", "referred", "removed-parent", "removed-edited", "two-spellings", "loop",
        "same-key"])
def test_changes_that_cannot_both_hold_are_a_conflict_that_loses_neither(street, one, other, kept, swap):
    sides = [one, changed(LAID_OUT_BY_HAND, *other)]
    result, text = merge(street, *sides[::-1 if swap else 1])
    assert len(result.errors) == 1 and result.error("merge-conflict") and kept in text
    street.run("build").error("merge-conflict")
    for side in (1, 2):
        street.write(FILE, settled(text, side))
        assert {each["code"] for each in street.run("build").errors} <= {"override-orphaned", "parent-cycle"}


def test_the_same_change_in_two_layouts_and_a_new_order_merge(street):
    document = {"precast": 1, "entities": {"a": {}, "b": {}, "c": {"components": {"Health.max": 1}}}}
    base = json.dumps(document)
    document["entities"] = {"c": {"components": {"Health.max": 2.0}}, "a": {}, "b": {}}
    result, text = merge(street, changed(base, ": 1}}}", ': 2}}, "d": {}}'), json.dumps(document, indent=2), base)
    assert result.succeeds() and list(json.loads(text)["entities"]) == list("cabd")


def merge_orders(project, ours, theirs):
    texts = [json.dumps({"precast": 1, "entities": dict.fromkeys(keys, {})}) for keys in (ours, theirs, "abcdef")]
    result, text = merge(project, *texts)
    assert result.succeeds()
    return "".join(json.loads(text)["entities"]), result.diagnostics


@pytest.mark.parametrize("ours, theirs, merged", [
    ("cabdef", "abcfde", "cabfde"), ("bcdefa", "fabcde", "fbcdea"), ("axbcdef", "dabcef", "daxbcef"),
    ("abcdef", "fedcba", "fedcba"), ("dabcef", "dabcef", "dabcef"), ("bcadef", "bcdefa", "bcdefa"),
    ("cabdf", "abycfde", "cabyfd"), ("acbdef", "cabdef", "cabdef"), ("abcedf", "eabcdf", "eabcdf"),
    ("bcadef", "abcedf", "bcaedf"), ("bcadef", "abecdf", "becadf"),
])
def test_both_sides_moves_among_siblings_are_kept(project, ours, theirs, merged):
    assert merge_orders(project, ours, theirs) == (merged, [])


def test_an_entity_that_is_moved_both_ways_stays_in_our_place_with_a_warning(project):
    merged, (warning,) = merge_orders(project, "cabdef", "abdfec")
    assert merged == "cabdfe" and warning["code"] == "order-disputed" and '"c"' in warning["message"]


@pytest.mark.parametrize("ours, theirs, merged", [("acbdef", "abdcef", "acbdef"), ("cabdf", "abyfcde", "cabyfd")])
def test_swaps_that_cannot_all_hold_give_a_warning(project, ours, theirs, merged):
    order, said = merge_orders(project, ours, theirs)
    assert order == merged and [each["code"] for each in said] == ["order-disputed"]


def swapped_pairs(order):
    return {pair for pair in itertools.combinations(order, 2) if pair[0] > pair[1]}


@pytest.mark.parametrize("seed", range(6))
def test_an_order_that_has_exactly_the_swaps_of_both_sides_is_the_result(project, seed):
    rng = random.Random(seed)
    by_swaps = {frozenset(swapped_pairs(order)): "".join(order) for order in itertools.permutations("abcdef")}
    near = [swaps for swaps in by_swaps if len(swaps) <= 5]
    agreeing = [(ours, theirs) for ours, theirs in itertools.product(near, near) if ours | theirs in by_swaps]
    for ours, theirs in rng.sample(agreeing, 10):
        assert merge_orders(project, by_swaps[ours], by_swaps[theirs]) == (by_swaps[ours | theirs], [])


def test_a_side_that_is_no_json_is_kept_whole(street):
    result, text = merge(street, LAID_OUT_BY_HAND, "{ theirs")
    assert result.error("json-syntax") and LAID_OUT_BY_HAND in text and "{ theirs" in text


def test_a_binary_file_is_left_as_it_is(street):
    scene = street.root / "assets/car.glb"
    before = scene.read_bytes()
    street.run("merge", FILE, scene, FILE).error("wrong-format")
    assert scene.read_bytes() == before


@pytest.mark.parametrize("seed", range(12))
def test_a_merge_of_disjoint_edits_equals_both_applied(street, seed):
    rng = random.Random(seed)
    addresses = list(street.dump(LEVEL))
    rng.shuffle(addresses)
    first, second = random_steps(rng, addresses[:6]), random_steps(rng, addresses[6:12])
    theirs = edit(street, LEVEL, *second).decode()
    street.write(FILE, LAID_OUT_BY_HAND)
    ours = edit(street, LEVEL, *first).decode()
    edit(street, LEVEL, *second)
    both = street.dump(LEVEL)
    result, text = merge(street, ours, theirs)
    assert result.succeeds() and street.dump(LEVEL) == both
    assert all(comment in text for comment in ("// The street.", "// Parked.", "// Last."))


def export(project, *nodes):
    project.write("assets/s.glb", glb(*nodes))
    project.build()


@pytest.mark.parametrize("kept, names", [("--ours", ["x", "b"]), ("--theirs", ["y", "z"])])
def test_two_exports_records_unite_whichever_scene_is_kept(project, kept, names):
    export(project, prop("a", 0), prop("b", 3))
    repository = Repository(project)
    repository.merge(
        lambda: export(project, prop("x", 0.1), prop("b", 3)),
        lambda: export(project, prop("y", 0.1), prop("z", 3)) or export(project, prop("y", 40), prop("z", 3)))
    assert repository.git("diff", "--name-only", "--diff-filter=U").stdout == "assets/s.glb\n"
    repository.git("checkout", kept, "assets/s.glb")
    entities = project.dump(project.prefab("level", prefab="s.glb", overrides={
        "x": {"active": False}, "y": {"layer": "L"}, "z": {"layer": "M"}}))
    assert [(each["name"], each["active"], each["layer"]) for each in list(entities.values())[1:]] == [
        (names[0], False, "L"), (names[1], True, "M")]


def test_one_path_given_to_two_nodes_is_a_conflict(project):
    export(project, prop("a", 0), prop("b", 3))
    done = Repository(project).merge(lambda: export(project, prop("x", 0), prop("b", 3)),
                                     lambda: export(project, prop("a", 0), prop("x", 3)))
    assert "one path to different things" in done.stderr
    project.run("build").error("identity-damaged", "conflict")


def test_diff_goes_by_entity_and_field_and_not_by_spelling(street):
    street.write("b", changed(WITHOUT_D, '"Health": { "max": 1 /* low */ }', '"Health.max": 2',
                              '"Health.max": 5', '"Health": {"max": 5.0}', '"Post",', '"Post", "layer": "L",'))
    assert street.run("diff", FILE, "b").succeeds()["changes"] == [
        {"change": "removed", "entity": "d", "field": "", "before": {}},
        {"change": "changed", "entity": "a/tire", "field": "Health.max", "before": 1, "after": 2},
        {"change": "added", "entity": "c", "field": "layer", "after": "L"}]


def test_git_diff_shows_prefabs_and_records_by_field(street):
    repository = Repository(street)
    street.edit(FILE, '"max": 1', '"max": 2')
    street.car("car.glb", "v3")
    street.build()
    text = repository.git("diff").stdout
    assert "changed  a/tire Health.max: 1 -> 2" in text and 'carBody path: "carBody" -> "body_final"' in text


def test_git_setup_adds_its_lines_once_and_needs_a_repository(bare):
    bare.run("git-setup", env={"GIT_CEILING_DIRECTORIES": str(bare.root.parent)}).error("tool-failed")
    bare.write(".gitattributes", "*.fbx binary")
    Repository(bare)
    bare.run("git-setup").succeeds()
    assert (bare.root / ".gitattributes").read_text().splitlines()[:2] == [
        "*.fbx binary", "*.prefab.json merge=precast diff=precast"]
    assert (bare.root / ".gitattributes").read_text().count("merge=") == 3


def test_two_rotations_are_never_blended(project):
    base = '{"precast": 1, "components": {"Transform.rotation": {"x": 0, "y": 0, "z": 0, "w": 1}}}'
    merge(project, base.replace('"x": 0', '"x": 1'), base.replace('"y": 0', '"y": 1'), base)[0].error("merge-conflict")


def test_a_new_comment_on_what_the_other_side_deletes_is_a_conflict(project):
    result, text = merge(project, WITHOUT_D, changed(LAID_OUT_BY_HAND, "// Last.", "// Needed for the quest."))
    assert result.error("merge-conflict") and "quest" in text


def test_two_new_nodes_of_one_name_are_a_conflict_of_records(project):
    def export(*nodes):
        project.write("assets/s.glb", glb(prop("a", 0), *nodes))
        project.build()

    export()
    done = Repository(project).merge(lambda: export(node("n", (40, 0, 0), mesh=box(3))), lambda: export(prop("n", -40)))
    assert "one path to different things" in done.stderr
