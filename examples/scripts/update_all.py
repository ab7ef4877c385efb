"""Changes every prefab of every scene that it is given, with no re-export. List it after a scene's other scripts."""
import precast

LONGEST_RANGE = 30


def process(scene: precast.Scene, manifest: precast.Manifest) -> None:
    for prefab in manifest.prefabs():
        for entity in prefab:
            if entity.has_component("Light"):
                light = entity.component("Light")
                light["range"] = min(light["range"] or LONGEST_RANGE, LONGEST_RANGE)
                entity.tags.append("lamp")
