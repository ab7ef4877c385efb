"""Builds on a real Dask cluster. Each is compared with a build of a copy, which has seen neither cluster nor cache."""
import contextlib
import hashlib
import json
import os
import shutil
import signal
import struct
import subprocess

import pytest

from support import dask, program, servers
from support.heavy import needs_program
from support.images import png, ramps
from support.materials import Painted
from support.project import Project

pytestmark = dask.needs_dask
IMPATIENT = {"PRECAST_CLUSTER_PATIENCE": "2"}


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with dask.Cluster(tmp_path_factory.mktemp("cluster")) as started:
        started.add_worker("one")
        started.add_worker("two", threads=2, PRECAST_PROGRAM="", PATH=f"{program.built('bin')}:{os.environ['PATH']}")
        yield started


@pytest.fixture
def own_cluster(tmp_path):
    with dask.Cluster(tmp_path / "cluster") as started:
        yield started


def arguments_for(project, cluster, cache=None):
    return ["build", "--cluster", cluster.address, "--cache", cache or project.root.parent / "team"]


def build(project, cluster, *more, cache=None, env=None):
    return project.run(*arguments_for(project, cluster, cache), *more, env=env)


@contextlib.contextmanager
def building(project, cluster, **variables):
    command = [program.built("bin/precast"), "--json", *arguments_for(project, cluster)]
    with subprocess.Popen(command, cwd=project.root, env=program.environment(**project.environment(**variables)),
                          stdout=subprocess.PIPE, text=True,
                          preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
        try:
            yield process
        finally:
            process.kill()


def result_of(process):
    printed = process.communicate(timeout=200)[0]
    return program.Result(subprocess.CompletedProcess([], process.returncode, printed)).succeeds()


def built_alone(project, *more):
    copy = project.root.with_name("alone")
    shutil.rmtree(copy, ignore_errors=True)
    shutil.copytree(project.root, copy, symlinks=True, ignore=shutil.ignore_patterns("cooked", ".precast"))
    alone = Project(copy)
    return alone, alone.build(*more)


def check_bytes(project):
    assert project.cooked() and project.cooked() == built_alone(project)[0].cooked()


def check_warning(result, *words):
    warning, = result.succeeds().diagnostics
    assert warning["code"] == "cluster-unusable" and all(word in warning["message"] for word in words), warning


def own_version():
    return next(program.built().rglob("source_digest.txt")).read_bytes()


def add_tool(project, body, count=1, **settings):
    """A program in the project, which gets the source, the result and the depfile."""
    project.write("tools/make", f"#!/bin/sh\n{body}\n").chmod(0o755)
    for number in range(count):
        project.write(f"assets/{number}.txt", f"text {number}\n")
    command = ["tools/make", "$in", "$out", *(["$dep"] if "$3" in body else [])]
    project.settings(rules=[{"match": "**/*.txt", "run": command}], **settings)


def add_waiting_tool(project, count):
    """On a worker it notes that job's process, its folder and its source, and waits until the gate exists."""
    started, gate = project.root.parent / "started", project.root.parent / "gate"
    started.touch()
    add_tool(project, f'case $PWD in */worker/*) echo "$PPID $PWD $1" >> {started}; '
                      f'for i in $(seq 1200); do [ -e {gate} ] || sleep 0.05; done; esac; cp "$1" "$2"', count)
    return lambda: started.read_text().splitlines(), gate


@servers.needs_nginx
def test_the_example_is_built_by_workers_through_a_web_cache(town, cluster, tmp_path):
    (town.root / "components.h").rename(town.write("../include/outside.h", ""))
    town.write("components.h", '#include "../include/outside.h"\n')
    town.write(".env", "SECRET=1")
    town.write("build/CMakeCache.txt", "")
    (town.root / "assets/loop").symlink_to(".")
    with servers.nginx(tmp_path / "nginx") as port:
        cache = f"http://127.0.0.1:{port}/cache"
        result = build(town, cluster, cache=cache).succeeds()
        assert (result["remote"], result["cached"], result.diagnostics) == (6, 0, [])
        alone, local = built_alone(town)
        assert (local["built"], local["remote"], alone.cooked()) == (result["built"], 0, town.cooked())
        folder = next(folder for folder in cluster.checkouts() if (folder / "game.c").exists())
        sent = {path.name for path in folder.rglob("*")}
        assert "car_basic.fbx" in sent and not sent & {".env", "build", "cooked", ".precast", "car_basic.fbx.ids"}
        assert (town.root / "assets/cars/car_basic.fbx.ids").exists()

        town.car("cars/car_basic.fbx", "v2")
        done = town.run_text(*arguments_for(town, cluster, cache))
        assert done.returncode == 0 and "4 on the cluster" in done.stdout + done.stderr
        check_bytes(town)


@servers.needs_nginx
def test_only_files_that_the_cache_lacks_are_sent(project, cluster, tmp_path):
    add_tool(project, 'cp "$1" "$2"')
    project.write("assets/large.psd", os.urandom(300_000))
    with servers.nginx(tmp_path / "nginx") as port:
        assert build(project, cluster, cache=f"http://127.0.0.1:{port}")["remote"] == 1
        blob, = [path for path in (tmp_path / "nginx/files/cas").iterdir() if path.stat().st_size > 300_000]
        project.forget()
        project.write("assets/0.txt", "other")
        assert build(project, cluster, cache=f"http://127.0.0.1:{port}")["remote"] == 1
    assert (tmp_path / "nginx/access.log").read_text().count(f"PUT /cas/{blob.name}") == 1


def test_scripts_converters_and_depfiles_with_folders_outside_the_project(project, cluster, tmp_path):
    add_tool(project, 'cat "$1" shared/*.inc > "$2"; echo out: shared/*.inc > "$3"')
    project.write("shared/a.inc", "first\n")
    project.write("../art/-odd $(name) é.txt", "odd\n")
    project.write("../art/car.model", (program.CARS / "v1/car_basic.fbx").read_bytes())
    project.write("scripts/helper.py", "PLATES = 7\n")
    project.write("scripts/s.py", "import helper\ndef process(scene, manifest):\n    car = manifest.prefab()\n"
                                  "    car.add(scene.find('carBody')).component('Health')['max'] = helper.PLATES\n")
    rules = json.loads((project.root / "precast.json").read_text())["rules"]
    project.settings(assets=["assets", "../art"],
                     rules=[*rules, {"match": "*.model", "convert": ["cp", "$in", "$out"], "script": "scripts/s.py"}])
    result = build(project, cluster)
    assert (result["remote"], result.diagnostics) == (6, [])
    assert project.component("car.model", "carBody", "Health")["max"] == 7
    check_bytes(project)

    (project.root / "shared/a.inc").rename(project.root / "shared/b.inc")
    project.edit("scripts/helper.py", "7", "8")
    result = build(project, cluster)
    assert (result["remote"], result.diagnostics) == (3, [])
    check_bytes(project)


def test_a_large_prefab_goes_after_its_scenes_and_for_its_platform(project, cluster):
    project.prefab("inner", prefab=project.car())
    crowd = {f"entity{number}": {"components": {"Health": {"max": number}}} for number in range(12_000)}
    project.prefab("level", entities={"car": {"prefab": "inner.prefab.json"}, **crowd})
    project.write("assets/0.txt", "b\na\n")
    project.settings(roots=["level.prefab.json", "0.txt"], platforms={"web": {}},
                     rules=[{"match": "*.txt", "platform": "web", "run": ["sort", "$in", "-o", "$out"]}])
    result = build(project, cluster, "--platform", "web")
    assert (result["remote"], result["cached"], result.diagnostics) == (5, 0, [])
    ours, theirs = [{path.name: path.read_bytes() for path in each.root.glob("cooked/v1/web/*")}
                    for each in (project, built_alone(project, "--platform", "web")[0])]
    assert ours and ours == theirs


@needs_program("blender")
def test_blender_runs_on_a_worker(project, cluster):
    save = f"import bpy; bpy.ops.wm.save_as_mainfile(filepath='{project.root}/assets/cube.blend')"
    program.output_of("blender", "-b", "--factory-startup", "--python-exit-code", "1", "--python-expr", save)
    result = build(project, cluster)
    assert (result["remote"], result.diagnostics) == (4, [])
    check_bytes(project)


def test_errors_are_those_of_a_local_build(project, cluster):
    project.car()
    project.write("assets/broken.fbx", "no scene")
    project.script("raise ValueError('on purpose')")
    result = build(project, cluster)
    assert (result["remote"], result["failed"]) == (1, 2)
    assert result.diagnostics == project.run("build").diagnostics


@pytest.mark.parametrize("body, words", [
    ('cat .hidden > "$2"', "on a worker"),
    ('cat .hidden > "$2"; echo out: .hidden > "$3"', '".hidden" is different there'),
])
def test_a_result_from_other_inputs_is_not_used(project, cluster, body, words):
    add_tool(project, body)
    project.write(".hidden", "only here")
    result = build(project, cluster)
    check_warning(result, "1 of the cluster's jobs", '"run 0.txt"', words)
    assert result["remote"] == 0 and project.run("dump", "0.txt")["text"] == "only here"


def test_files_that_the_cache_lost_are_sent_again(project, cluster):
    add_tool(project, 'cp "$1" "$2"')
    assert build(project, cluster)["remote"] == 1
    for folder in (project.root.parent / "team/cas", *cluster.checkouts()):
        shutil.rmtree(folder)
    project.write("assets/0.txt", "other")
    result = build(project, cluster)
    assert (result["remote"], result.diagnostics) == (1, [])


def test_a_worker_is_killed_in_the_middle_of_a_job(town, own_cluster):
    started, gate = add_waiting_tool(town, 4)
    town.edit("precast.json", '"rules"', '"types": ["components.h"], "rules"')
    own_cluster.add_worker("one")
    own_cluster.add_worker("two")
    with building(town, own_cluster) as process:
        dask.wait_until(lambda: any("/one/" in line for line in started()))
        own_cluster.workers["one"].kill()
        own_cluster.workers["one"].wait()
        os.kill(next(int(line.split()[0]) for line in started() if "/one/" in line), signal.SIGKILL)
        gate.touch()
        result = result_of(process)
    assert result["remote"] >= 4 and not result.diagnostics
    assert sorted(line.split()[-1] for line in started() if "/two/" in line) == [f"assets/{n}.txt" for n in range(4)]
    check_bytes(town)


def test_small_scenes_do_not_wait_for_a_busy_cluster(project, cluster):
    for number in range(40):
        project.car(f"car{number}.fbx")
    assert 0 < build(project, cluster).succeeds()["remote"] < 3 * 40
    check_bytes(project)


def test_a_kind_of_job_that_is_always_wasted_stays_here(project, cluster):
    add_tool(project, 'cat .hidden > "$2"', 40)
    project.write(".hidden", "only here")
    warning, = build(project, cluster, "-j1").succeeds().diagnostics
    assert 8 <= int(warning["message"].split()[0]) <= 20


@pytest.mark.parametrize("victim, words", [("worker", "no workers"), ("scheduler", "cannot be used")])
def test_the_build_outlives_the_cluster(project, own_cluster, victim, words):
    started, gate = add_waiting_tool(project, 3)
    own_cluster.add_worker("one")
    with building(project, own_cluster, **IMPATIENT) as process:
        dask.wait_until(started)
        (own_cluster.workers["one"] if victim == "worker" else own_cluster.scheduler).kill()
        result = result_of(process)
    gate.touch()
    check_warning(result, words)
    check_bytes(project)


def test_an_interrupt_drops_the_jobs_that_have_not_started(project, own_cluster):
    started, gate = add_waiting_tool(project, 5)
    own_cluster.add_worker("one")
    with building(project, own_cluster) as process:
        dask.wait_until(started)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == -signal.SIGINT
    dask.wait_until(lambda: "Remove client" in (own_cluster.folder / "scheduler/log").read_text())
    gate.touch()
    project.write("assets/last.txt", "The worker takes this after all that it still had.")
    assert build(project, own_cluster, "last.txt")["remote"] == 1
    assert len(started()) == 2


def test_workers_that_are_absent_or_unfit(project, own_cluster, tmp_path):
    add_tool(project, 'cp "$1" "$2"', 2)
    check_warning(build(project, own_cluster, env=IMPATIENT), "no workers")
    stand_in = tmp_path / "precast"
    own_cluster.add_worker("one", PRECAST_PROGRAM=stand_in)
    foreign = store(tmp_path / "team", texts(own_version()[::-1])).decode()
    mismatched = f'#!/bin/bash\nexec {program.built("bin/precast")} "${{@:1:$#-1}}" {foreign}'.encode()
    read_only = f'#!/bin/sh\nPRECAST_CACHE_READ_ONLY=1 exec {program.built("bin/precast")} "$@"'.encode()
    for content, words in [(None, "not found"), (mismatched, "another version"),
                           (read_only, "only read")]:
        if content:
            stand_in.write_bytes(content)
            stand_in.chmod(0o755)
        project.write("assets/0.txt", words)
        result = build(project, own_cluster)
        check_warning(result, words)
        assert (result["built"], result["remote"]) == (1, 0)


def test_a_missing_scheduler_or_dask_is_a_warning(project, tmp_path):
    project.car()
    nobody = dask.Cluster(tmp_path)
    check_warning(build(project, nobody, env={"PRECAST_CLUSTER_PATIENCE": "0.3"}), nobody.address, "does not answer")
    check_bytes(project)
    check_warning(build(project, nobody, env={"PRECAST_CLUSTER_PATIENCE": "soon"}), "number of seconds")
    check_warning(build(project, nobody, env={"PRECAST_PYTHON": "/nowhere"}), "/nowhere")
    absent = {"PYTHONPATH": str(project.write("../absent/distributed.py", "raise ImportError").parent)}
    check_warning(build(project, nobody, env=absent), "python3-distributed")
    assert [part["usable"] for part in project.run("doctor", env=absent)["parts"] if part["name"] == "dask"] == [False]


def make_certificate(path):
    program.output_of("openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes",
                      "-subj", "/CN=cluster", "-keyout", f"{path}.key", "-out", f"{path}.pem")


@needs_program("openssl")
def test_tls(project, tmp_path):
    def variables(name, *roles):
        make_certificate(tmp_path / name)
        return {f"DASK_DISTRIBUTED__COMM__TLS__{role}__{part}": f"{tmp_path / name}.{extension}"
                for role in roles for part, extension in (("CERT", "pem"), ("KEY", "key"))}

    trusted = {"DASK_DISTRIBUTED__COMM__REQUIRE_ENCRYPTION": "True",
               "DASK_DISTRIBUTED__COMM__TLS__CA_FILE": str(tmp_path / "team.pem"),
               **variables("team", "SCHEDULER", "WORKER", "CLIENT")}
    project.car()
    with dask.Cluster(tmp_path / "cluster", "tls", **trusted) as secured:
        secured.add_worker("one")
        assert build(project, secured, env=trusted)["remote"] == 3
        check_warning(build(project, secured, env={**trusted, **variables("other", "CLIENT"), **IMPATIENT}), "tls://")


@pytest.mark.parametrize("arguments, words", [
    (["build", "--cluster", "tcp://127.0.0.1:1"], "--cache URL"),
    (["build", "--cluster", "tcp://127.0.0.1:1", "--cache", "../team", "--cache-read-only"], "read-only"),
    (["worker", "copy", "a.txt"], "convert, import"),
    (["worker", "import", "a.fbx", "00"], "--cache"),
])
def test_wrong_usage(project, arguments, words):
    result = project.run(*arguments)
    assert result.status == 2 and result.error("usage", words)


def test_a_worker_alone_leaves_only_cache_entries(project):
    project.car()
    before = sorted(project.root.rglob("*"))
    assert project.run("worker", "generate", "car.fbx").succeeds()["outcome"] == "done"
    assert sorted(project.root.rglob("*")) == before
    assert project.build()["cached"] == 3
    project.run("worker", "prefab", "car.fbx").error("asset-missing", "car.fbx")


def texts(*items):
    return b"".join(struct.pack("=I", len(item)) + item for item in items)


def store(folder, content):
    """As one uncompressed block of a zstd frame."""
    packed = b"\x28\xb5\x2f\xfd\xa0" + struct.pack("<I", len(content)) + struct.pack("<I", len(content) << 3 | 1)[:3]
    name = hashlib.sha256(packed + content).hexdigest()
    (folder / "cas").mkdir(parents=True, exist_ok=True)
    (folder / "cas" / name).write_bytes(packed + content)
    return name.encode()


@pytest.mark.parametrize("root, path", [(b"", b"../out"), (b"", b"a/../../out"), (b"", b"..\\out"), (b"..", b"a")])
def test_a_snapshot_cannot_leave_its_folder(project, tmp_path, root, path):
    team = tmp_path / "team"
    files = store(team, struct.pack("=I", 1) + texts(path, store(team, b"text")) + bytes(17))
    snapshot = store(team, texts(own_version(), b"origin", root, b"host") + b"\0" + texts(b"", files))
    result = project.run("worker", "--cache", team, "import", "a.fbx", snapshot.decode())
    assert result.error("file-unreadable", "leaves its folder") and result["outcome"] == "unusable"


def test_workers_are_as_strict_as_the_build(project, cluster):
    project.prefab("large", entities={"gone": {"prefab": "gone.prefab.json", "name": "x" * 2**20}})
    assert [each["code"] for each in build(project, cluster, "--strict").diagnostics] == ["asset-missing"]
    assert build(project, cluster).succeeds()["remote"] == 1


def test_workers_cook_textures_of_images_and_of_scenes(project, cluster):
    project.write("assets/a.png", png(32, 32, ramps))
    project.data("wall", type="Material", values={"normal_map": "a.png"})
    before = build(project, cluster).succeeds()
    assert (before["remote"], before.diagnostics) == (2, [])
    scene = Painted()
    project.write("assets/s.gltf", scene.paint("m", scene.map(png(32, 32, ramps))).gltf())
    after = build(project, cluster).succeeds()
    assert (after["remote"], after.diagnostics) == (4, [])  # Importing, generating, meshes and the texture.
    check_bytes(project)
