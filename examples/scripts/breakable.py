"""Adds a rule of the game to whatever is exported: large parts take more damage, and each leaves a piece behind."""
import math

import precast


def process(scene: precast.Scene, manifest: precast.Manifest) -> None:
    for entity in manifest.prefab(keep=True):
        box = entity.node.bounds if entity.node else None
        if not entity.node or not box:
            continue
        wreck = manifest.prefab(f"wreck/{entity.key}")
        wreck.root.component("Mesh")["asset"] = entity.node.mesh
        wreck.root.component("RigidBody")["mass"] = 50 * math.prod(box.size)
        entity.component("Health").patch({"max": round(20 * max(box.size)), "wreck": wreck})
