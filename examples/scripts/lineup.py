"""Stands every incoming scene in a row for review, and lists their sizes. Give it to any one scene, as the stage."""
import json

import precast

GAP = 1.0


def process(scene: precast.Scene, manifest: precast.Manifest) -> None:
    row = manifest.prefab("lineup")
    report = {}
    left = 0.0
    for name in precast.assets("incoming/**"):
        if name.endswith(".json"):
            continue
        incoming = precast.load(name)
        box = incoming.bounds or precast.Bounds((0, 0, 0), (0, 0, 0))
        place = [left - box.min[0], -box.min[1], -box.center[2]]
        row.nest(incoming, key=name.replace("/", "."), name=name).component("Transform")["position"] = place
        report[name] = {"size": [round(side, 2) for side in box.size],
                        "triangles": sum(len(node.mesh.triangles) for node in incoming.walk() if node.mesh)}
        left += box.size[0] + GAP
    manifest.emit("lineup.json", json.dumps(report, indent=2) + "\n")
