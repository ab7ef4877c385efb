# precast::edit. Its public names are defined in these files, which are compiled again here because the core hides its
# names.
precast_add_tool_library(edit "${PROJECT_SOURCE_DIR}/src/edit/exports.map"
                         src/edit/public.c src/edit/frame.c src/edit/gizmo.c)
