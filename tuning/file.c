#include "tuning/file.h"

#include "os/files.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    HASH_DIGITS = 16,
    VARIANT_DIGITS = 8
};

char *tuning_own_path(const char *program) {
    char *relative = os_format(TUNING_FOLDER "/%s" TUNING_EXTENSION, program);
    char *path = relative ? os_user_data_path(relative) : NULL;
    free(relative);
    return path;
}

char *tuning_path(const Settings *settings, const char *program) {
    const char *given = settings_path(settings, SETTING_TUNING);
    if (!given)
        return tuning_own_path(program);
    return settings_is(settings, SETTING_TUNING, "off") ? NULL : os_format("%s", given);
}

typedef struct TuningLine {
    Text whole; /* with its line end */
    Text keyword, rest;
} TuningLine;

static TuningLine take_line(Text *text) {
    TuningLine line = {.whole.start = text->start};
    Text content = text_take(text, "\n");
    line.whole.length = (size_t)(text->start - line.whole.start);
    content = text_take(&content, "#");
    line.keyword = text_take(&content, " \t");
    line.rest = text_trim(content);
    return line;
}

static bool is_hexadecimal(Text text, size_t digits) {
    return text.length == digits && strspn(text.start, "0123456789abcdefABCDEF") >= digits;
}

static const char *read_shader_line(TuningEntry *entry, Text rest) {
    Text name = entry->shader = text_take(&rest, " \t"), level = text_trim(rest);
    Text hash = text_take(&name, "-");
    if (!is_hexadecimal(hash, HASH_DIGITS) ||
        (entry->shader.length > HASH_DIGITS && !is_hexadecimal(name, VARIANT_DIGITS)))
        return "expected a shader's name as the log gives it";
    entry->hash = strtoull(hash.start, NULL, 16);
    entry->is_fast = text_equals(level, "fast");
    return entry->is_fast || text_equals(level, "safe") ? NULL : "expected the level, safe or fast";
}

typedef struct Parser {
    TuningFile *file;
    size_t capacity;
    bool has_version;
    TuningEntry *entry; /* that `when` lines go to */
    Guards guards;
} Parser;

static const char *begin_entry(Parser *p, const TuningLine *line) {
    TuningFile *file = p->file;
    if (!p->file->last_device.length)
        return "a shader needs a device line before it";
    if (file->entry_count == p->capacity) {
        p->capacity = 2 * p->capacity + 16;
        TuningEntry *grown = realloc(file->entries, p->capacity * sizeof *grown);
        if (!grown)
            return "out of memory";
        file->entries = grown;
    }
    p->entry = &file->entries[file->entry_count++];
    *p->entry = (TuningEntry){.device = p->file->last_device, .lines = line->whole};
    p->guards.count = 0;
    return read_shader_line(p->entry, line->rest);
}

static const char *read_line(Parser *p, const TuningLine *line) {
    if (!p->has_version) {
        p->has_version = true;
        if (!text_equals(line->keyword, "hone-tuning"))
            return "it does not start with \"" TUNING_FIRST_LINE "\"";
        return text_equals(line->rest, "1") ? NULL : "its format is not 1, and needs a newer Hone";
    }
    if (text_equals(line->keyword, "when")) {
        if (!p->entry)
            return "a guard needs a shader line before it";
        p->entry->lines.length =
            (size_t)(line->whole.start - p->entry->lines.start) + line->whole.length;
        return guards_read(&p->guards, line->rest);
    }
    if (text_equals(line->keyword, "shader"))
        return begin_entry(p, line);
    if (!text_equals(line->keyword, "device"))
        return "expected device, shader or when";
    p->file->last_device = line->rest;
    p->entry = NULL;
    return p->file->last_device.length ? NULL : "expected a device's name";
}

static TuningFile failed(TuningFile *file, size_t line, const char *error) {
    tuning_free(file);
    if (line)
        snprintf(file->error, sizeof file->error, "line %zu: %s", line, error);
    else
        snprintf(file->error, sizeof file->error, "%s", error);
    return *file;
}

/* What editors and web pages put in place of spaces and line ends. */
static void tidy_blanks(char *text) {
    for (char *at = text; *at; at++) {
        if (at[0] == '\r' && at[1] != '\n')
            *at = '\n';
        else if (strncmp(at, NO_BREAK_SPACE, 2) == 0)
            at[0] = at[1] = ' ';
    }
}

TuningFile tuning_parse(char *text, size_t size) {
    TuningFile file = {.size = size};
    file.text = text;
    if (strlen(text) != size)
        return failed(&file, 0, "it is not UTF-8 text");
    tidy_blanks(text);
    Parser parser = {.file = &file};
    Text rest = {text, size};
    for (size_t number = 1; rest.length; number++) {
        TuningLine line = take_line(&rest);
        const char *error = line.keyword.length ? read_line(&parser, &line) : NULL;
        if (error)
            return failed(&file, number, error);
    }
    return parser.has_version || !size ? file : failed(&file, 0, "it has no version line");
}

TuningFile tuning_read(const char *path, bool must_exist) {
    TuningFile none = {0};
    OsBytes bytes;
    /* A pipe would keep the program waiting. */
    if (os_exists(path) && !os_is_regular_file(path))
        return failed(&none, 0, "it is not a regular file");
    if (os_read_file(path, TUNING_MAX_BYTES, &bytes))
        return tuning_parse(bytes.data, bytes.size);
    if (errno == EFBIG)
        return failed(&none, 0, "it is larger than 4 MiB");
    int error = errno;
    return must_exist || os_exists(path) ? failed(&none, 0, os_error_text(error)) : none;
}

void tuning_free(TuningFile *file) {
    free(file->text);
    free(file->entries);
    *file = (TuningFile){0};
}

bool tuning_mentions(const TuningFile *file, uint64_t hash) {
    for (size_t i = 0; i < file->entry_count; i++)
        if (file->entries[i].hash == hash)
            return true;
    return false;
}

const TuningEntry *tuning_find(const TuningFile *file, const char *device, const char *shader,
                               bool is_fast) {
    for (size_t i = file->entry_count; i-- > 0;) {
        const TuningEntry *entry = &file->entries[i];
        if (entry->is_fast == is_fast && text_equals(entry->shader, shader) &&
            text_equals(entry->device, device))
            return entry;
    }
    return NULL;
}

void tuning_guards(const TuningEntry *entry, Guards *guards) {
    guards->count = 0;
    for (Text rest = entry->lines; rest.length;) {
        TuningLine line = take_line(&rest);
        if (text_equals(line.keyword, "when"))
            guards_read(guards, line.rest);
    }
}

/* Mesa's names end in the driver and its details, as in "llvmpipe (LLVM 15.0.6, 256 bits)". */
DeviceName tuning_device_name(uint32_t vendor, uint32_t device, const char *name) {
    const char *details = strrchr(name, '(');
    size_t length = strlen(name);
    bool has_details = details && name[length - 1] == ')';
    if (has_details)
        length = (size_t)(details - name) + strcspn(details, " ,)");
    Text kept = text_trim((Text){name, length});
    DeviceName result;
    snprintf(result.text, sizeof result.text, "%04" PRIx32 ":%04" PRIx32 "%s%.*s%s", vendor, device,
             kept.length ? " " : "", TEXT_ARGUMENTS(kept), has_details ? ")" : "");
    for (char *letter = result.text; *letter; letter++)
        if (*letter == '#' || (unsigned char)*letter < ' ')
            *letter = '?';
    return result;
}
