/* The user's files, and the command's own temporary ones. */
#ifndef HONE_TOOLKIT_FILES_H
#define HONE_TOOLKIT_FILES_H

#include "os/files.h"

/* Writes a whole file in one step, with the folders above it, or says why not. "-" is standard
 * output. */
bool save_file(const char *path, const void *data, size_t size);

/* The same, for its owner only. For all that can hold a program's values or code. */
bool save_private_file(const char *path, const void *data, size_t size);
bool copy_to_private_file(const char *from, const char *to);

/* Exits if the file could not be written. For use before the work that would then be lost. */
void check_destination(const char *path);

/* A private folder that is removed when the process exits, and a path in it. */
const char *scratch_root_folder(void);
const char *scratch_path(const char *name);

/* Exits if that folder is full, which the layer and the program could not tell the command. */
void check_scratch_has_room(void);

/* A private folder, which is emptied first unless its content is to be kept. */
const char *scratch_folder(const char *name, bool keep_content);

/* Removes them all at once. With nothing left to tidy, Ctrl-C ends the process again. */
void discard_scratch(void);

/* Exits if the user has asked for that since the first program was run. */
void exit_if_interrupted(void);

#endif
