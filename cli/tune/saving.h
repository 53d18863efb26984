/* The tuning files that `hone tune` adds to. */
#ifndef HONE_CLI_TUNE_SAVING_H
#define HONE_CLI_TUNE_SAVING_H

#include "cli/tune/shaders.h"
#include "tuning/update.h"

/* Exits if the file is damaged or cannot be written. For use before the work that would be lost. */
void check_tuning_file(const char *path);

/* `chosen_file` is NULL for each program's own. */

/* Adds the guards that the files have already to those on trial, so that they are measured
 * together, as they will run. */
void add_earlier_guards(const Shaders *shaders, const char *chosen_file, bool is_fast);

/* Says where, or why not. */
bool save_winners(const Shaders *shaders, const char *chosen_file, bool is_fast);

NewEntry entry_for_shader(const TunedShader *shader, EntryKind kind, bool is_fast);

/* tuning_update, which says why not on failure. */
bool update_tuning(const char *path, const NewEntry *entries, size_t count);

#endif
