"""What a large spreadsheet costs."""
import json
import pathlib

from support import sheets
from timing import Command, forget_builds, least_costs
from verdicts import at_most

FIELDS = {"id": "string", "title": "string", "damage": "int32", "serial": "uint64", "weight": "float", "reach": "float"}


def table_project(build: pathlib.Path, extension: str, count: int) -> pathlib.Path:
    project = build / f"bench/files/table-{extension}-{count}"
    rows: list[list[object]] = [[*FIELDS]]
    rows += [[f"w{i}", f"Weapon {i % 977}", i % 500, i * 7919, i % 64 / 8, 1.5] for i in range(count)]
    (project / "assets").mkdir(parents=True)
    row_type = {"name": "Weapon", "fields": [{"name": name, "type": kind} for name, kind in FIELDS.items()]}
    (project / "game.types.json").write_text(json.dumps({"types": [row_type]}))
    (project / "precast.json").write_text(json.dumps({"rules": [{"match": "*", "table": {"row": "Weapon"}}]}))
    path = project / f"assets/weapons.{extension}"
    if extension == "csv":
        path.write_text("".join(",".join(map(str, row)) + "\n" for row in rows))
    else:
        path.write_bytes(sheets.xlsx({"Weapons": sheets.xlsx_sheet(rows)}))
    return project


def compare_tables(build: pathlib.Path, extension: str) -> bool:
    projects = [table_project(build, extension, count) for count in (10000, 100000)]
    builds: list[Command] = [[build / "bin/precast", "-C", project, "build"] for project in projects]
    small, large = least_costs(build, builds, lambda: forget_builds(*projects))
    print(f"A table from .{extension}: 10,000 rows take {small}; 100,000 take {large}")
    return at_most(f"Ten times the rows of .{extension}: time", large.seconds / small.seconds, 12)
