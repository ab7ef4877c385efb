"""Puts a wheel on each of a car's attachment points, however many it has."""
import precast


def process(scene: precast.Scene, manifest: precast.Manifest) -> None:
    car = manifest.prefab()
    body = car.add(scene.find("carBody"))
    tire = manifest.mesh_group("tire", [scene.find("tire")])
    for point in scene.find_all("attachment_*"):
        wheel = car.add(point, parent=body)
        wheel.component("Mesh").patch({"asset": tire})
        wheel.component("Health")["max"] = point.properties.get("strength", 10)
