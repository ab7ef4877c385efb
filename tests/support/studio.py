"""Real Blender with the add-on installed, which runs the Python that a test sends it."""
import json
import shutil
import subprocess
import textwrap

from support import program

ANSWER = "\x1eanswer "
LOOP = f"""
import bpy, json, os, sys, traceback
import precast_blender
from precast_blender import fields, handlers, project, report
D, C, ops = bpy.data, bpy.context, bpy.ops

def add(name, *location, operator=ops.mesh.primitive_cube_add):
    operator(location=location or (0, 0, 0))
    C.object.name = name
    if C.object.data:
        C.object.data.name = name
    return C.object

def select(*names):
    for thing in C.view_layer.objects:
        thing.select_set(thing.name in names)
    C.view_layer.objects.active = D.objects[names[0]]
    return C.object

def collect(name, *things):
    collection = D.collections.new(name)
    C.scene.collection.children.link(collection)
    for thing in things:
        thing.users_collection[0].objects.unlink(thing)
        collection.objects.link(thing)
    return collection

def save(path):
    os.makedirs(os.path.dirname(os.path.abspath(path)), exist_ok=True)
    ops.wm.save_as_mainfile(filepath=os.path.abspath(path))

def export(**options):
    try:
        ops.precast.export(**options)
    except RuntimeError as error:
        return str(error).strip()

def said():
    return [[line.severity, line.text, line.object_name] for line in report.lines]

def start():
    ops.wm.read_homefile(use_empty=True)

start()
for line in sys.stdin:
    statements, _, last = json.loads(line).rpartition("\\n")
    try:
        exec(statements)
        answer = {{"value": eval(last)}}
    except Exception:
        answer = {{"failure": traceback.format_exc()}}
    print({ANSWER!r} + json.dumps(answer, default=list), flush=True)
"""


def user_variables(home):
    """Debian's Blender needs Debian's Python first on the PATH."""
    return {"PATH": "/usr/bin:/bin", "HOME": str(home), "XDG_CONFIG_HOME": str(home / "config")}


class Studio:
    def __init__(self, project, home):
        self.project = project
        self.process = subprocess.Popen(
            [shutil.which("blender"), "-b", "--python-exit-code", "1", "--python-expr", LOOP], cwd=project.root,
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8",
            env=program.environment(**project.environment(), **user_variables(home), PWD=str(project.root)))

    def __call__(self, code):
        """The last line is an expression, whose value it returns."""
        self.process.stdin.write(json.dumps(textwrap.dedent(code).strip()) + "\n")
        self.process.stdin.flush()
        printed = ""
        while ANSWER not in (line := self.process.stdout.readline()):
            assert line, printed
            printed += line
        answer = json.loads(line.split(ANSWER)[1])
        assert "failure" not in answer, printed + answer["failure"]
        assert "Traceback" not in printed, printed
        return answer["value"]

    def close(self):
        self.process.stdin.close()
        self.process.stdout.read()
        self.process.stdout.close()
        assert self.process.wait() == 0
