import precast


def process(scene: precast.Scene, manifest: precast.Manifest) -> None:
    car = manifest.prefab(keep=True)
    tire = manifest.mesh_group("wheel", [scene.find("tire")])
    for point in scene.find_all("attachment_*"):
        car[point].component("Mesh").patch({"asset": tire})
    car[scene.find("carBody")].component("Health")["max"] = 250
    manifest.emit("wheels.txt", str(len(scene.find_all("attachment_*"))))
