"""Transactions, through the helper that also checks reverting and patching."""
import json

from support import program


def try_edit(project, prefab, *steps):
    done = program.execute(program.built("unit/edit_prefab"), prefab, json.dumps(steps), cwd=project.root)
    assert done.returncode in (0, 1), done.stderr
    return done


def edit(project, prefab, *steps):
    done = try_edit(project, prefab, *steps)
    assert done.returncode == 0, done.stderr
    return (project.root / "assets" / prefab).read_bytes()


def random_steps(rng, addresses):
    """A few changes to these entities alone."""
    steps = []
    for address in rng.sample(addresses, min(3, len(addresses))):
        steps += [["select", address], *rng.sample([
            ["set", "Health.max", rng.randint(0, 99)], ["set", "Health", {"team": "TEAM_RED"}], ["set", "Health", None],
            ["set", "Transform.position.y", rng.random()], ["set", "Transform.position", [1, 2, 3]],
            ["set", "Bag.items.coin.count", rng.randint(2, 9)], ["set", "name", "é \"x\""], ["set", "active", False],
            ["set", "tags", ["a", "b"]], ["unset", "Health.max"], ["unset", "Transform.position.x"], ["unset", "name"],
            ["set", "Transform.rotation", {"euler": [0, rng.randint(0, 90), 0]}]], 3)]
        if rng.random() < 0.4:
            steps += [["add", "Lamp", rng.choice(["", "car.glb"])], ["set", "Health.max", 1]]
    return steps


LAID_OUT_BY_HAND = """// The street.
{
    "precast": 1,
    "components": {"Health.max": 5},  // The root's.
    "entities": {
        // Parked.
        "a": { "prefab": "car.glb", "components": { "Transform": { "position": [4, 0, 0] } },
               "overrides": {
                   "tire": { "components": { "Health": { "max": 1 /* low */ }, }, }, // Flat.
               } },

        "b": {"prefab":"car.glb"} /* bare */ ,
        "c": {
            "name": "Post",
            "components": {
                "Bag": { "items": [ { "name": "coin" } ] }
            }
        },
        "d": {} // Last.
    }
}
"""
