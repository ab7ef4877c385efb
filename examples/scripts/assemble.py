"""Makes a car from each body with each wheel. They may be in any scenes, and the cars follow their re-exports."""
import precast

BODIES = {"basic": "cars/car_basic.fbx", "truck": "cars/car_truck.glb"}
WHEELS = {"road": "cars/car_basic.fbx", "heavy": "cars/car_truck.glb"}


def process(scene: precast.Scene, manifest: precast.Manifest) -> None:
    for body_name, body_scene in BODIES.items():
        parts = precast.load(body_scene)
        for wheel_name, wheel_scene in WHEELS.items():
            car = manifest.prefab(f"{body_name}_{wheel_name}")
            body = car.add(parts.find("carBody"))
            for point in parts.find_all("attachment_*"):
                car.add(point, body).component("Mesh")["asset"] = precast.load(wheel_scene).find("tire").mesh
