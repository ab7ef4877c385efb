"""What the libraries and the Python package offer, as lines of text."""
import importlib
import inspect
import re
import sys

from support import program

# For the generated header, the player and Precast's own macros.
NOT_PROMISED = re.compile(r"""
    pc_(slot|field|member|live_types|live_get_types|query_values)(_kind|_find|_number)?\b | PC_(SLOT|MEMBER)_ |
    pc_layout\.(?!size|align) | pc_type\.(fingerprint|numbers) | pc_host\.shortcut | pc_query\.cursor |
    PC_ALIGNED | PRECAST_""", re.VERBOSE)
ARCHIVES = ("libprecast.a", "libprecast_live.a", "libprecast_conformance.a")
SHARED = ("lib/libprecast_build.so", "lib/libprecast_edit.so")
MADE_BY_SCRIPTS = ("Bounds", "Manifest")


def symbols_of(library):
    which = "--dynamic" if library in SHARED else "--extern-only"
    listed = program.output_of("nm", which, "--defined-only", "-j", program.built(library))
    return [name for name in listed.split() if not name.endswith(":") and not name.startswith("__")]


def c_symbols():
    for library in ARCHIVES + SHARED:
        yield from (f"{library.split('/')[-1].split('.')[0]} {name}" for name in symbols_of(library)
                    if (library in SHARED or name.startswith("pc_")) and not NOT_PROMISED.match(name))


def c_type(field):
    items = [each for each in field.type.get_fields() if each.spelling == "items"]
    is_list = items and "unnamed" in field.type.spelling
    return f"PC_LIST({items[0].type.get_pointee().spelling.removeprefix('const ')})" if is_list else field.type.spelling


def c_macro(macro):
    tokens = list(macro.get_tokens())
    if len(tokens) > 1 and tokens[1].spelling == "(" and tokens[1].extent.start == tokens[0].extent.end:
        words = [each.spelling for each in tokens]
        return f"macro of {words[:words.index(')')].count(',') + 1}"
    return " ".join(each.spelling for each in tokens[1:])


def c_facts(cursor):
    kind, name = cursor.kind.name, cursor.spelling
    if kind == "FUNCTION_DECL":
        yield name, cursor.type.spelling
    elif kind == "MACRO_DEFINITION":
        yield name, c_macro(cursor)
    elif kind == "TYPEDEF_DECL":
        yield name, cursor.underlying_typedef_type.spelling.removesuffix(f" {name}")
    elif kind == "ENUM_DECL":
        yield from ((each.spelling, f"{name} {each.enum_value}") for each in cursor.get_children())
    elif kind == "STRUCT_DECL" and cursor.is_definition():
        yield from ((f"{name}.{each.spelling}", f"{c_type(each)} at {each.get_field_offsetof() // 8}")
                    for each in cursor.type.get_fields())


def c_declarations():
    """Layouts are those of one target, whatever runs the tests."""
    from clang import cindex
    folder = program.ROOT / "include"
    source = "".join(f"#include <precast/{header.name}>\n" for header in folder.glob("precast/*.h"))
    unit = cindex.Index.create().parse(
        "all.c", ["-std=c11", "-ffreestanding", "--target=x86_64-linux-gnu", f"-I{folder}"], [("all.c", source)],
        cindex.TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD)
    assert not list(unit.diagnostics)
    for cursor in unit.cursor.get_children():
        if cursor.location.file and cursor.location.file.name.startswith(str(folder)):
            yield from (f"{name}: {fact}" for name, fact in c_facts(cursor) if not NOT_PROMISED.match(name))


def python_members(kind):
    for base in kind.__mro__:
        if base.__module__.startswith("precast"):
            assigned = re.findall(r"\bself\.([a-z]\w*)(?::[^=]*)? = ", inspect.getsource(base))
            yield from ((name, None) for name in [*assigned, *vars(base).get("__annotations__", ())])
            yield from vars(base).items()


def python_fact(member):
    if isinstance(member, property):
        return f" -> {member.fget.__annotations__['return']}{', settable' if member.fset else ''}"
    return re.sub(r"(?<=[:>] )'(.*?)'", r"\1", str(inspect.signature(member))) if inspect.isfunction(member) else ""


def python_names():
    sys.path.insert(0, str(program.ROOT / "python"))
    try:
        package = importlib.import_module("precast")
    finally:
        sys.path.pop(0)
    for name in (name for name in vars(package) if not name.startswith("_")):
        item = getattr(package, name)
        yield name + python_fact(item)
        if not inspect.isclass(item):
            continue
        yield from (f"{name} is {base.__name__}" for base in item.__bases__ if base.__name__ not in
                    ("object", "Reference") and not base.__name__.startswith("_"))
        for key, member in dict(reversed(list(python_members(item)))).items():
            is_operator = key.startswith("__") and inspect.isfunction(member) and key not in ("__init__", "__repr__")
            if not key.startswith("_") or is_operator or (key == "__init__" and name in MADE_BY_SCRIPTS):
                yield f"{name}.{key}{python_fact(member)}"
