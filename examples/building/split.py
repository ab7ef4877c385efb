"""Makes a prefab for each value of a property, and one that nests them all. Each element gets its part number."""
import precast

SPLIT_BY = "IfcClass"
PART_NUMBERS = ("Pset_ManufacturerTypeInformation.ArticleNumber", "Tag")


def part_number(node: precast.Node) -> str:
    return next((str(node.properties[name]) for name in PART_NUMBERS if name in node.properties), "")


def group_name(node: precast.Node) -> str:
    value = str(node.properties.get(SPLIT_BY, ""))
    return value.lower().replace("/", "-").strip(". ") or "other"


def process(scene: precast.Scene, manifest: precast.Manifest) -> None:
    groups: dict[str, list[precast.Node]] = {}
    for node in scene.walk():
        if node.mesh:
            groups.setdefault(group_name(node), []).append(node)

    building = manifest.prefab()
    for name, nodes in groups.items():
        group = manifest.prefab(name)
        for node in nodes:
            part = group.add(node).component("Part")
            part.patch({"number": part_number(node), "global_id": node.properties["GlobalId"]})
        building.nest(group, name)
