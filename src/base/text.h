// Encodings, and telling what a file is from its first bytes.
#pragma once

#include "base/str.h"

// The length of the valid UTF-8 character that starts the text, or zero.
size_t utf8_char_size(Str text);
void buffer_add_utf8(Buffer *buffer, uint32_t code_point);

// A text file's bytes without a BOM, converted if they are UTF-16 or UTF-32.
Str text_decode(Arena *arena, Str bytes);

// A name from a file that states no encoding: as it is if it is UTF-8, otherwise read as Windows-1252.
Str text_repair(Arena *arena, Str text);

// Control characters become escapes, so that a name cannot steer the terminal.
void buffer_add_printable(Buffer *buffer, Str text);

// Quoted if it needs to be, so that a shell takes it for one word and nothing more.
Str shell_word(Arena *arena, Str text);

// Text in the encoding that `original` has, with its BOM.
Str text_encode_like(Arena *arena, Str text, Str original);

// With every line ended by `newline`.
Str text_with_newlines(Arena *arena, Str text, Str newline);

// Skips white space. Fails on any other character outside the alphabet.
bool base64_decode(Buffer *buffer, Str text);

bool text_is_lfs_pointer(Str bytes);

// Such as "a PNG image", or null if the bytes are nothing well known.
const char *text_describe_content(Str bytes);

// With ASCII letters in lower case, as a key for names whose case does not count. `folded` has room for the name.
Str fold_case(Str name, char *folded);
Str folded_copy(Arena *arena, Str name);
