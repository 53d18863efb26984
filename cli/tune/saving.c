#include "cli/tune/saving.h"

#include "cli/tune/summary.h"
#include "toolkit/figures.h"
#include "toolkit/files.h"
#include "toolkit/support.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct Destination {
    const char *path;
    const char *program; /* NULL if the file is for all */
} Destination;

typedef struct Destinations {
    Destination *items;
    size_t count;
} Destinations;

static void add_own_file(Destinations *files, const char *program) {
    for (size_t i = 0; i < files->count; i++)
        if (same_text(files->items[i].program, program))
            return;
    char *path = tuning_own_path(program);
    if (!path)
        fail(STATUS_FAILED, "there is no folder for this user's data; name a file with -o");
    *APPEND(files->items, files->count) = (Destination){keep(path), program};
}

static Destinations destinations_of(const Shaders *shaders, const char *chosen_file) {
    Destinations files = {0};
    if (chosen_file)
        APPEND(files.items, files.count)->path = chosen_file;
    for (size_t i = 0; !chosen_file && i < shaders->count; i++) {
        const TunedShader *shader = shader_at(shaders, i);
        for (size_t k = 0; is_in_play(shader) && k < shader->program_count; k++)
            add_own_file(&files, shader->programs[k]);
    }
    return files;
}

static bool belongs_in(const TunedShader *shader, const Destination *file) {
    for (size_t i = 0; i < shader->program_count; i++)
        if (!file->program || same_text(shader->programs[i], file->program))
            return true;
    return false;
}

static TuningFile read_to_extend(const char *path) {
    TuningFile file = tuning_read(path, false);
    if (*file.error)
        fail(STATUS_FAILED, "cannot add to %s: %s", printable(path), file.error);
    if (!tuning_prepare_update(path))
        fail(STATUS_FAILED, "cannot write %s: %s", printable(path), os_error_text(errno));
    return file;
}

void check_tuning_file(const char *path) {
    TuningFile file = read_to_extend(path);
    tuning_free(&file);
}

void add_earlier_guards(const Shaders *shaders, const char *chosen_file, bool is_fast) {
    Destinations files = destinations_of(shaders, chosen_file);
    Guards *earlier = allocated(guards_create());
    for (const Destination *it = files.items; it && it < files.items + files.count; it++) {
        TuningFile file = read_to_extend(it->path);
        for (size_t i = 0; i < shaders->count; i++) {
            const TunedShader *shader = shader_at(shaders, i);
            const TuningEntry *entry =
                tuning_find(&file, shader->device, shader->subject.measures.name, is_fast);
            if (!entry || entry->kind != ENTRY_SHADER || !is_in_play(shader) ||
                !belongs_in(shader, it))
                continue;
            tuning_guards(entry, earlier);
            guards_add_all(shader->subject.guards, earlier);
        }
        tuning_free(&file);
    }
    free(earlier);
    free(files.items);
}

NewEntry entry_for_shader(const TunedShader *shader, EntryKind kind, bool is_fast) {
    return (NewEntry){kind,    shader->device, shader->subject.measures.name,
                      is_fast, .launches = 1,  .guards = shader->subject.guards};
}

bool update_tuning(const char *path, const NewEntry *entries, size_t count) {
    UpdateError error = tuning_update(path, entries, count);
    if (*error.text)
        warn("cannot write %s: %s", printable(path), error.text);
    return !*error.text;
}

static bool save_in(const Shaders *shaders, const Destination *file, bool is_fast) {
    NewEntry *entries = NULL;
    size_t count = 0;
    for (size_t i = 0; i < shaders->count; i++) {
        const TunedShader *shader = shader_at(shaders, i);
        if (shader->subject.fate != FATE_KEPT || !belongs_in(shader, file))
            continue;
        NewEntry entry = entry_for_shader(shader, ENTRY_SHADER, is_fast);
        entry.remark = text("%s -> %s", duration_text(untuned_ns_of(shader)),
                            duration_text(tuned_ns_of(shader)));
        *APPEND(entries, count) = entry;
    }
    /* A file that was asked for by name exists afterwards, whatever was found. */
    bool is_due = count || (!file->program && !os_exists(file->path));
    bool is_saved = !is_due || update_tuning(file->path, entries, count);
    if (count && is_saved)
        printf("Kept %zu in %s, which `hone run%s%s` uses.\n", count, printable(file->path),
               is_fast ? " --level fast" : "", file->program ? "" : " --tuning FILE");
    free(entries);
    return is_saved;
}

bool save_winners(const Shaders *shaders, const char *chosen_file, bool is_fast) {
    Destinations files = destinations_of(shaders, chosen_file);
    bool is_saved = true;
    for (size_t i = 0; i < files.count; i++)
        is_saved &= save_in(shaders, &files.items[i], is_fast);
    free(files.items);
    return is_saved;
}
