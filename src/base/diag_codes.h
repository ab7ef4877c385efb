// Every diagnostic is one row here, and one in docs/diagnostics.md.
#pragma once

#define DIAG_CODES(X)                                 \
    X(USAGE, ERROR, "usage")                          \
    X(FILE_MISSING, ERROR, "file-missing")            \
    X(FILE_UNREADABLE, ERROR, "file-unreadable")      \
    X(FILE_UNWRITABLE, ERROR, "file-unwritable")      \
    X(LFS_POINTER, ERROR, "lfs-pointer")              \
    X(WRONG_CASE, ERROR, "wrong-case")                \
    X(WRONG_FORMAT, ERROR, "wrong-format")            \
    X(LIMIT, ERROR, "limit-exceeded")                 \
    X(PART_MISSING, ERROR, "part-unavailable")        \
    X(TOO_MANY, NOTE, "too-many-diagnostics")         \
    X(JSON_SYNTAX, ERROR, "json-syntax")              \
    X(DUPLICATE_KEY, ERROR, "duplicate-key")          \
    X(UNKNOWN_KEY, ERROR, "unknown-key")              \
    X(MISSING_KEY, ERROR, "missing-key")              \
    X(VERSION, ERROR, "unsupported-version")          \
    X(WRONG_TYPE, ERROR, "wrong-type")                \
    X(OUT_OF_RANGE, ERROR, "out-of-range")            \
    X(UNKNOWN_NAME, ERROR, "unknown-name")            \
    X(UNKNOWN_COMPONENT, ERROR, "unknown-component")  \
    X(UNKNOWN_FIELD, ERROR, "unknown-field")          \
    X(SET_TWICE, ERROR, "set-twice")                  \
    X(HEADER, ERROR, "header-error")                  \
    X(BAD_ANNOTATION, ERROR, "bad-annotation")        \
    X(ODD_ANNOTATION, WARNING, "annotation-misspelt") \
    X(DEFAULT_UNKNOWN, WARNING, "default-unknown")    \
    X(FIELD_UNFILLED, WARNING, "field-never-filled")  \
    X(BAD_MEMBER, ERROR, "member-not-plain")          \
    X(BAD_TYPE, ERROR, "bad-type")                    \
    X(SCENE_DAMAGED, ERROR, "scene-damaged")          \
    X(EXTENSION, ERROR, "unsupported-extension")      \
    X(SCENE_SKIPPED, WARNING, "scene-part-skipped")   \
    X(ODD_PROPERTY, WARNING, "property-misspelt")     \
    X(BUILTIN_HIDDEN, WARNING, "builtin-hidden")      \
    X(BAD_KEY, ERROR, "bad-key")                      \
    X(DUPLICATE_ADDRESS, ERROR, "duplicate-address")  \
    X(ID_COLLISION, ERROR, "id-collision")            \
    X(NESTING_CYCLE, ERROR, "prefab-cycle")           \
    X(PARENT_CYCLE, ERROR, "parent-cycle")            \
    X(ORPHAN, ERROR, "override-orphaned")             \
    X(ASSET_MISSING, ERROR, "asset-missing")          \
    X(ASSET_KIND, ERROR, "wrong-asset-kind")          \
    X(ASSET_DUPLICATE, ERROR, "duplicate-asset")      \
    X(DEPENDENCY_FAILED, ERROR, "dependency-failed")  \
    X(NO_MATCH, WARNING, "pattern-matches-nothing")   \
    X(RUNTIME, ERROR, "runtime-refused")
