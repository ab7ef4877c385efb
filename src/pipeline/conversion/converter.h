// What the files of this folder share.
#pragma once

#include "pipeline/conversion/conversion.h"
#include "pipeline/job_reader.h"

#define PREFAB_ENDING ".prefab.json"
#define DATA_ENDING ".asset.json"

typedef enum Treatment {
    TREAT_COPY,
    TREAT_DOCUMENT,
    TREAT_TEXTURE, // A part that is packed from several channels becomes an image.
    TREAT_MESHES   // Those that an engine's file embeds get a file without the rest.
} Treatment;

// Something that the result needs.
typedef struct Brought {
    Treatment treatment;
    Str name;
    Str place; // Below the output's folder.
} Brought;

typedef struct Converter {
    Query query;
    Arena *arena;
    Diags *diags;
    const ConversionRequest *request;
    Project project;
    JobReader *reader; // The query's.
    StrVec subjects;   // The assets that were asked for.
    Str out_name;      // Of the one file. Empty if the output is a folder.
    Str package;       // The start of names that places leave out.
    Str folder;        // Absolute.
    Str prefix;        // Of the folder's names in the project that it is in.
    bool is_in_project;
    bool is_in_o3de_project;
    bool is_below_project; // A project would be found above it, whether or not it is in an asset folder of that.
    VEC(Brought) brought;
    StrMap brought_indices;
    StrMap places; // In lower case.
    StrVec image_folders;
    Outputs outputs;
    StrMap output_indices;
} Converter;

// source.c. Opens the file's project and names the subjects.
bool converter_find_source(Converter *converter);
void converter_find_destination(Converter *converter);

// names.c
// What the result calls an asset or a part. With dependencies, that is brought too.
Str converter_name(Converter *converter, Str name);
// An empty `place` is chosen by the name.
const Brought *converter_bring(Converter *converter, Treatment treatment, Str name, Str place);
// Of a file that keeps its name.
Str converter_place(const Converter *converter, Str name);
// The first for a place counts. The bytes are copied.
void converter_add_output(Converter *converter, Str place, Output output);

// documents.c
void convert_document(Converter *converter, Arena *scratch, const Brought *brought);
// The names of the assets that a prefab or data asset refers to.
StrVec converter_references(Converter *converter, Arena *scratch, Str name);

// copies.c
void convert_copy(Converter *converter, Arena *scratch, const Brought *brought);
void convert_texture(Converter *converter, Arena *scratch, const Brought *brought);
void convert_meshes(Converter *converter, Arena *scratch, const Brought *brought);
// The image that a texture part is no more than, or nothing.
Str converter_plain_image(Converter *converter, const Found *part);

// settings.c. What the folder needs to build as a project.
void convert_settings(Converter *converter, const TypeSet *types);
