# For the patterns in JSON schemas.
precast_add_module(regex src/json/regex_module.c pcre2.h pcre2-8)

precast_embed(precast_core "${PROJECT_SOURCE_DIR}/schemas/aerscene.schema.json")
