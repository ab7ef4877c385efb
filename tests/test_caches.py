"""The local cache, and the team's in a folder, on nginx and on SeaweedFS."""
import base64
import contextlib
import hashlib
import http.server
import os
import shutil
import socket
import threading
import time

import pytest

from support import program, servers
from support.heavy import needs_program
from support.project import Project

LEVEL = "levels/town.prefab.json"
SECRET = "s3cr3t-w0rd"


def clone_of(project, name="clone"):
    shutil.copytree(project.root, project.root.with_name(name), ignore=shutil.ignore_patterns("cooked", ".precast"))
    return Project(project.root.with_name(name))


def assert_clone_cooks_nothing(project, *options, env=None, name="clone"):
    clone = clone_of(project, name)
    result = clone.run("build", *options, env=env).succeeds()
    assert (result["built"], result["fresh"], result.warnings) == (0, 0, []) and result["cached"] > 0
    assert clone.cooked() == project.cooked()


def assert_one_warning(project, *options, env=None, saying=""):
    """And the result of a build without that cache."""
    result = project.run("build", *options, env=env).succeeds()
    assert [each["code"] for each in result.warnings] == ["cache-unusable"]
    assert saying in result.warnings[0]["message"] and SECRET not in str(result)
    plain = clone_of(project, f"plain{len(list(project.root.parent.iterdir()))}")
    plain.build()
    assert project.cooked() == plain.cooked()
    return result


def files_in(folder):
    return sorted(path for area in ("ac", "cas") for path in folder.glob(f"**/{area}/*"))


@pytest.fixture
def game(town):
    """It has results that are too large to lie in an entry, a script, and a copied file."""
    town.write("assets/noise.wav", os.urandom(100000))
    town.write("s.py", "def process(scene, manifest):\n    manifest.emit('notes', b'x' * 50000)\n")
    town.settings(types=["components.h"], rules=[{
        "match": "*.wav",
        "copy": True
    }, {
        "match": "cars/*.glb",
        "script": "s.py"
    }])
    return town


def test_checkouts_share_the_local_cache(game):
    game.build()
    assert_clone_cooks_nothing(game, env=game.environment())


def test_many_branches_are_cooked_once_each(project):
    level = project.prefab("level", entities={"inner": {"prefab": "inner.prefab.json"}})
    for visit in range(2):
        for branch in range(6):
            project.prefab("inner", components={"Health.max": branch})
            assert (project.build()["built"] == 0) == (visit == 1)
            assert project.component(level, "inner", "Health")["max"] == branch


def test_jobs_that_a_new_export_leaves_fresh_are_found_under_it(project):
    project.write("assets/s.gltf",
                  '{"asset": {"version": "2.0"}, "nodes": [{"name": "a"}], "scenes": [{"nodes": [0]}]}')
    project.build("--cache", "../team")
    project.edit("assets/s.gltf", "}]}", "}]}  ")
    assert project.build("--cache", "../team")["built"] == 1
    assert_clone_cooks_nothing(project, "--cache", "../team")


def test_warnings_come_from_the_cache_too_and_failures_do_not(project):
    project.settings(orphans="warn")
    project.prefab("odd", entities={"c": {"prefab": project.car(), "overrides": {"gone": {"active": False}}}})
    project.prefab("bad", components={"Nope": {}})
    first = project.run("build", "--cache", "../team")
    second = clone_of(project).run("build", "--cache", "../team")
    assert first.warnings and first.diagnostics == second.diagnostics
    assert (second["built"], second["failed"]) == (0, 1)


def test_the_local_cache_keeps_to_its_limit_and_drops_the_least_used(bare):
    bare.settings(rules=[{"match": "*.wav", "copy": True}])
    assert bare.run("cache", "--limit", "0.5 MB")["limit"] == 512 * 1024
    kept = os.urandom(50000)
    for number in range(15):
        for content in (kept, os.urandom(50000)):
            bare.write("assets/a.wav", content)
            assert bare.build()["cached"] == (content is kept and number > 0)
            assert sum(path.stat().st_size for path in files_in(bare.cache)) <= 512 * 1024
    assert 0 < bare.run("cache")["files"] == len(files_in(bare.cache)) < 30
    assert (bare.run("cache", "--clear")["size"], files_in(bare.cache)) == (0, [])


def test_the_local_cache_can_be_switched_off(town):
    assert "switched off" in town.run_text("cache", "--limit", "0").stdout
    town.build()
    assert not files_in(town.cache)
    town.cooked_file(LEVEL).unlink()
    assert town.build()["built"] == 1


@pytest.mark.parametrize("size", ["", "big", "-1G", "1X", "1e99", "9" * 30, "1.2.3"])
def test_a_limit_must_be_a_size(bare, size):
    assert bare.run("cache", f"--limit={size}").status == 2


def test_a_local_cache_that_cannot_be_written_is_one_warning(town):
    assert_one_warning(town, env={"XDG_CACHE_HOME": str(town.root / "components.h")}, saying="cannot be written")


def test_a_folder_is_given_what_was_built_before_it_was_named(game, tmp_path):
    game.build()
    assert game.build("--cache", tmp_path / "the team")["built"] == 0
    for host in ("", "localhost"):
        url = (tmp_path / "the team").as_uri().replace("//", f"//{host}")
        assert_clone_cooks_nothing(game, "--cache", url, name=f"clone{host}")


def test_the_settings_name_the_cache_and_the_environment_overrules_them(town, tmp_path):
    town.settings(types=["components.h"], cache={"url": "../team", "read_only": True})
    for options in ([], ["--cache", "../../team/"]):
        assert "no such folder" in program.run("build", *options, cwd=town.root / "assets").warnings[0]["message"]
    assert not (tmp_path / "team").exists()
    town.run("build", env={"PRECAST_CACHE": "", "PRECAST_CACHE_READ_ONLY": "0"}).succeeds()
    assert not (tmp_path / "team").exists()
    town.run("build", env={"PRECAST_CACHE_READ_ONLY": "0"}).succeeds()
    assert_clone_cooks_nothing(town)


@pytest.mark.parametrize("damage", [
    lambda data: data[:-1], lambda data: b"", lambda data: b"<html>Log in</html>",
    lambda data: data[:-9] + bytes([data[-9] ^ 1]) + data[-8:]
], ids=["cut", "empty", "page", "bit"])
@pytest.mark.parametrize("area", ["ac", "cas"])
def test_damage_is_one_warning_and_is_mended(game, tmp_path, area, damage):
    game.build("--cache", "../team")
    for path in (tmp_path / "team" / area).iterdir():
        path.write_bytes(damage(path.read_bytes()))
    assert assert_one_warning(clone_of(game, "second"), "--cache", "../team", saying="damaged")["built"] > 0
    assert_clone_cooks_nothing(game, "--cache", "../team")


def test_files_that_have_traded_names_are_not_believed(game, tmp_path):
    game.build("--cache", "../team")
    paths = files_in(tmp_path / "team")
    for path, content in zip(paths, [each.read_bytes() for each in paths[1:] + paths[:1]]):
        path.write_bytes(content)
    assert assert_one_warning(clone_of(game), "--cache", "../team", saying="damaged")["cached"] == 0


def test_blobs_that_were_cleared_out_are_only_misses(game, tmp_path):
    game.build("--cache", "../team")
    shutil.rmtree(tmp_path / "team/cas")
    result = clone_of(game, "second").build("--cache", "../team")
    assert result["built"] > 0 and result["cached"] > 0 and not result.warnings
    assert_clone_cooks_nothing(game, "--cache", "../team")


@servers.needs_nginx
def test_nginx_serves_a_fresh_clone(game, tmp_path):
    with servers.nginx(tmp_path / "server") as port:
        url = f"http://127.0.0.1:{port}/cache"
        game.build("--cache", url, "--cache-read-only")
        assert not files_in(tmp_path / "server")
        assert not game.build("--cache", url).warnings
        blobs = list((tmp_path / "server/files/cache/cas").iterdir())
        assert blobs and all(hashlib.sha256(path.read_bytes()).hexdigest() == path.name for path in blobs)
        assert all(path.read_bytes().startswith(b"\x28\xb5\x2f\xfd") for path in files_in(tmp_path / "server"))
        game.build("--cache", url)
        (tmp_path / "server/access.log").write_text("")
        game.build("--cache", url)
        assert len((tmp_path / "server/access.log").read_text().splitlines()) == 1
        assert_clone_cooks_nothing(game, env={"PRECAST_CACHE": url})
        assert "PUT" not in (tmp_path / "server/access.log").read_text()


@servers.needs_nginx
@pytest.mark.parametrize("header, right", [
    (f"Bearer {SECRET}", {
        "PRECAST_CACHE_TOKEN": SECRET
    }),
    ("Basic " + base64.b64encode(f"ci:{SECRET}".encode()).decode(), {
        "PRECAST_CACHE_USER": "ci",
        "PRECAST_CACHE_PASSWORD": SECRET
    }),
], ids=["token", "password"])
def test_credentials_come_from_the_environment_and_go_nowhere_else(town, tmp_path, header, right):
    with servers.nginx(tmp_path / "server", f'if ($http_authorization != "{header}") {{ return 401; }}') as port:
        url = f"http://127.0.0.1:{port}"
        assert_one_warning(town, "--cache", url, env={name: value + "x" for name, value in right.items()}, saying="401")
        assert_one_warning(town, "--cache", f"http://someone:{SECRET}@127.0.0.1:{port}", saying=url)
        assert not town.run("build", "--cache", url, env=right).warnings
        assert_clone_cooks_nothing(town, "--cache", url, env=right)
    assert not any(SECRET.encode() in path.read_bytes() for path in town.root.glob("**/*") if path.is_file())


@servers.needs_nginx
@needs_program("openssl")
def test_https_needs_a_certificate_that_is_trusted(town, tmp_path):
    program.output_of("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=cache", "-addext",
                      "subjectAltName=IP:127.0.0.1", "-keyout", tmp_path / "key", "-out", tmp_path / "certificate")
    keys = f"ssl_certificate {tmp_path}/certificate; ssl_certificate_key {tmp_path}/key;"
    with servers.nginx(tmp_path / "server", keys, "ssl") as port:
        url, trust = f"https://127.0.0.1:{port}", {"SSL_CERT_FILE": str(tmp_path / "certificate")}
        assert_one_warning(town, "--cache", url, saying="certificate")
        assert not town.run("build", "--cache", url, env=trust).warnings
        assert_clone_cooks_nothing(town, "--cache", url, env=trust)


@servers.needs_nginx
def test_a_full_server_is_one_warning_and_is_still_read(game, tmp_path):
    with servers.nginx(tmp_path / "server") as port:
        game.build("--cache", f"http://127.0.0.1:{port}")
    second = clone_of(game)
    second.prefab("new")
    with servers.nginx(tmp_path / "server", "if ($request_method = PUT) { return 507; }") as port:
        assert assert_one_warning(second, "--cache", f"http://127.0.0.1:{port}", saying="507")["built"] == 1


@pytest.mark.parametrize("url", [
    "http://127.0.0.1:{}", "ftp://127.0.0.1:{}", "me:" + SECRET + "@127.0.0.1:{}/cache",
    "http://127.0.0.1:{}/?key=" + SECRET
])
def test_a_cache_that_is_down_or_misspelt_is_one_warning(town, url):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        assert_one_warning(town, "--cache", url.format(closed.getsockname()[1]))


def test_a_server_that_never_answers_is_one_warning(town):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        assert_one_warning(town, "--cache", f"http://127.0.0.1:{silent.getsockname()[1]}", saying="Timeout")


@contextlib.contextmanager
def server_of_misses(before_answering):
    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            before_answering()
            self.send_error(404)

        def log_message(self, *arguments):
            pass

    class Server(http.server.ThreadingHTTPServer):
        request_queue_size = 64

    with Server(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_slow_server_is_given_up(bare):
    asked = []
    for number in range(100):
        bare.prefab(f"p{number}")
    with server_of_misses(lambda: asked.append(time.sleep(1.1))) as url:
        assert_one_warning(bare, "--cache", url, "--cache-read-only", "-j1", saying="more than a second")
    assert len(asked) < 30


def test_lookups_run_side_by_side_even_with_one_job_at_a_time(bare):
    bare.build()
    for number in range(4):
        bare.prefab(f"p{number}")
    meeting = threading.Barrier(4)
    with server_of_misses(lambda: meeting.wait(4)) as url:
        bare.build("--cache", url, "--cache-read-only", "-j1")
    assert not meeting.broken


@servers.needs_seaweedfs
def test_s3_serves_a_fresh_clone(game, tmp_path):
    with servers.seaweedfs(tmp_path / "server", "ci", SECRET) as endpoint:
        keys = {"AWS_ENDPOINT_URL": endpoint, "AWS_ACCESS_KEY_ID": "ci", "AWS_SECRET_ACCESS_KEY": SECRET}
        # The server takes its time over the first writes.
        assert any(not Project(tmp_path / "probe").run("build", "--cache", "s3://team/probe", env=keys).warnings
                   for _ in range(12))
        assert_one_warning(game, "--cache", "s3://team/game", env={
            **keys, "AWS_SECRET_ACCESS_KEY": SECRET + "x"
        }, saying="403")
        assert not game.run("build", "--cache", "s3://team/game", env=keys).warnings
        assert_clone_cooks_nothing(game, "--cache", "s3://team/game/", env=keys)


def test_what_was_built_in_between_is_sent_too(town):
    town.build("--cache", "../team")
    town.edit("assets/people/driver.prefab.json", "80", "70")
    for _ in range(2):
        time.sleep(0.06)
        town.build()
    town.build("--cache", "../team")
    assert_clone_cooks_nothing(town, "--cache", "../team")


def test_a_placeholder_does_not_depend_on_files_that_are_not_cooked(project):
    project.car()
    project.prefab("level", entities={"gone": {"prefab": "gone.prefab.json"}})
    project.build("--cache", "../team")
    project.write("assets/notes.txt", "")
    assert project.build()["built"] == clone_of(project).build("--cache", "../team")["built"] == 0


def test_a_cache_that_was_emptied_is_filled_again(town, tmp_path):
    for _ in range(2):
        shutil.rmtree(tmp_path / "team", ignore_errors=True)
        time.sleep(0.06)
        town.run("build", "--cache", "~/team", env={"HOME": str(tmp_path)}).succeeds()
    assert_clone_cooks_nothing(town, "--cache", "../team")


def test_a_cache_among_the_assets_is_not_cooked(bare):
    bare.settings(rules=[{"match": "**", "copy": True}])
    bare.write("assets/a.wav", "sound")
    assert_one_warning(bare, "--cache", "assets/cache", saying="among the assets")


def test_verify_puts_right_what_it_finds(bare, tmp_path):
    bare.write("assets/a.txt", "")
    bare.settings(rules=[{"match": "*.txt", "run": ["sh", "-c", f'cat "{tmp_path}/unseen" > "$1"', "sh", "$out"]}])
    (tmp_path / "unseen").write_text("old")
    bare.build("--cache", "../team")
    (tmp_path / "unseen").write_text("new")
    bare.run("build", "--verify", "--cache", "../team").error("not-reproducible")
    assert not bare.build("--verify")["built"] and bare.run_text("dump", "a.txt").stdout.strip() == "new"
    assert_clone_cooks_nothing(bare, "--cache", "../team")
