#include "tuning/file.h"

#include "os/files.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define VERSION_KEYWORD "hone-tuning"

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

const char *entry_keyword(EntryKind kind) {
    static const char *const keywords[] = {"shader", "trial", "tried", "rest"};
    return keywords[kind];
}

typedef struct TuningLine {
    Text whole; /* with its line end */
    Text keyword, rest;
} TuningLine;

/* A file that was joined on may follow a last line that has no end. */
static void end_before_next_file(Text *content, Text *rest) {
    const char *end = content->start + content->length;
    for (const char *at = content->start + 1; at < end; at++) {
        if (*at == 'h' && strncmp(at, VERSION_KEYWORD, strlen(VERSION_KEYWORD)) == 0) {
            *rest = (Text){at, (size_t)(rest->start + rest->length - at)};
            content->length = (size_t)(at - content->start);
            return;
        }
    }
}

static TuningLine take_line(Text *text) {
    TuningLine line = {.whole.start = text->start};
    Text content = text_take(text, "\n");
    const char *comment = memchr(content.start, '#', content.length);
    if (comment)
        content.length = (size_t)(comment - content.start);
    end_before_next_file(&content, text);
    line.whole.length = (size_t)(text->start - line.whole.start);
    line.keyword = text_take(&content, " \t");
    line.rest = text_trim(content);
    return line;
}

static Text take_item(Text *text) {
    *text = text_trim(*text);
    return text_take(text, " \t");
}

static bool is_hexadecimal(Text text, size_t digits) {
    return text.length == digits && strspn(text.start, "0123456789abcdefABCDEF") >= digits;
}

static bool read_name(TuningEntry *entry, Text name) {
    entry->shader = name;
    Text hash = text_take(&name, "-");
    if (!is_hexadecimal(hash, HASH_DIGITS) ||
        (entry->shader.length > HASH_DIGITS && !is_hexadecimal(name, VARIANT_DIGITS)))
        return false;
    entry->hash = strtoull(hash.start, NULL, 16);
    return true;
}

static const char *read_first_line(TuningEntry *entry, Text rest) {
    if (entry->kind != ENTRY_REST && !read_name(entry, take_item(&rest)))
        return "expected a shader's name as the log gives it";
    Text level = counts_launches(entry->kind) ? take_item(&rest) : text_trim(rest);
    entry->is_fast = text_equals(level, "fast");
    if (!entry->is_fast && !text_equals(level, "safe"))
        return "expected the level, safe or fast";
    uint64_t launches = 0;
    if (counts_launches(entry->kind) && !read_number(text_trim(rest), UINT32_MAX, &launches))
        return "expected a number of launches";
    entry->launches = (uint32_t)launches;
    return NULL;
}

static const char *read_pairs(Pairs *pairs, Text rest) {
    while (rest.length) {
        Text item = take_item(&rest);
        TimePair pair;
        if (!read_number(text_take(&item, "/"), UINT64_MAX, &pair.untuned_ns) ||
            !read_number(item, UINT64_MAX, &pair.tuned_ns))
            return "expected times, as UNTUNED/TUNED";
        pairs_add(pairs, pair);
    }
    return NULL;
}

typedef struct Parser {
    TuningFile *file;
    size_t capacity;
    bool has_version;
    TuningEntry *entry; /* that `when` and `times` lines go to */
    Guards *guards;     /* those of it so far */
} Parser;

static const char *begin_entry(Parser *p, const TuningLine *line, EntryKind kind) {
    TuningFile *file = p->file;
    if (!file->last_device.length)
        return "a shader needs a device line before it";
    if (file->entry_count == p->capacity) {
        p->capacity = 2 * p->capacity + 16;
        TuningEntry *grown = realloc(file->entries, p->capacity * sizeof *grown);
        if (!grown)
            return "out of memory";
        file->entries = grown;
    }
    p->entry = &file->entries[file->entry_count++];
    *p->entry = (TuningEntry){kind, file->last_device, .shader = text_of(""), .lines = line->whole};
    p->guards->count = 0;
    return read_first_line(p->entry, line->rest);
}

static const char *continue_entry(Parser *p, const TuningLine *line) {
    if (!p->entry)
        return "a guard needs a shader line before it";
    Text *lines = &p->entry->lines;
    lines->length = (size_t)(line->whole.start - lines->start) + line->whole.length;
    return text_equals(line->keyword, "when") ? guards_read(p->guards, line->rest)
                                              : read_pairs(&(Pairs){0}, line->rest);
}

static const char *read_line(Parser *p, const TuningLine *line) {
    if (text_equals(line->keyword, VERSION_KEYWORD)) {
        p->has_version = true;
        p->file->last_device = (Text){0};
        p->entry = NULL;
        return text_equals(line->rest, "1") ? NULL : "its format is not 1, and needs a newer Hone";
    }
    if (!p->has_version)
        return "it does not start with \"" TUNING_FIRST_LINE "\"";
    if (text_equals(line->keyword, "when") || text_equals(line->keyword, "times"))
        return continue_entry(p, line);
    for (EntryKind kind = 0; kind < ENTRY_KIND_COUNT; kind++)
        if (text_equals(line->keyword, entry_keyword(kind)))
            return begin_entry(p, line, kind);
    if (!text_equals(line->keyword, "device"))
        return "expected device, shader or when";
    p->file->last_device = line->rest;
    p->entry = NULL;
    return p->file->last_device.length ? NULL : "expected a device's name";
}

/* Entries with one hash stay in the file's order. */
static int compare_entries(const void *left, const void *right) {
    const TuningEntry *a = *(const TuningEntry *const *)left;
    const TuningEntry *b = *(const TuningEntry *const *)right;
    if (a->hash != b->hash)
        return a->hash < b->hash ? -1 : 1;
    return (a > b) - (a < b);
}

static bool index_entries(TuningFile *file) {
    file->by_hash = malloc((file->entry_count + 1) * sizeof(const TuningEntry *));
    if (!file->by_hash)
        return false;
    for (size_t i = 0; i < file->entry_count; i++)
        file->by_hash[i] = &file->entries[i];
    qsort(file->by_hash, file->entry_count, sizeof(const TuningEntry *), compare_entries);
    return true;
}

static TuningFile failed(TuningFile *file, size_t line, const char *error) {
    tuning_free(file);
    if (line)
        snprintf(file->error, sizeof file->error, "line %zu: %s", line, error);
    else
        snprintf(file->error, sizeof file->error, "%s", error);
    return *file;
}

/* What editors and web pages put in place of spaces and line ends. Windows's `copy` ends the files
 * that it joins with Ctrl-Z. */
static void tidy_blanks(char *text) {
    for (char *at = text; *at; at++) {
        if ((at[0] == '\r' && at[1] != '\n') || at[0] == '\x1a')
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
    Parser parser = {.file = &file, .guards = guards_create()};
    const char *error = parser.guards ? NULL : "out of memory";
    size_t number = 0;
    for (Text rest = {text, size}; rest.length && !error;) {
        number += rest.start == text || rest.start[-1] == '\n';
        TuningLine line = take_line(&rest);
        if (line.keyword.length)
            error = read_line(&parser, &line);
    }
    free(parser.guards);
    if (error)
        return failed(&file, number, error);
    if (size && !parser.has_version)
        return failed(&file, 0, "it has no version line");
    return index_entries(&file) ? file : failed(&file, 0, "out of memory");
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
    free(file->by_hash);
    *file = (TuningFile){0};
}

size_t tuning_count(const TuningFile *file, EntryKind kind) {
    size_t count = 0;
    for (size_t i = 0; i < file->entry_count; i++)
        count += file->entries[i].kind == kind;
    return count;
}

/* The place in `by_hash` of the first entry with this hash or a higher one. */
static size_t place_of(const TuningFile *file, uint64_t hash) {
    size_t low = 0, high = file->entry_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (file->by_hash[middle]->hash < hash)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static const TuningEntry *entry_at(const TuningFile *file, size_t place, uint64_t hash) {
    bool has_hash = place < file->entry_count && file->by_hash[place]->hash == hash;
    return has_hash ? file->by_hash[place] : NULL;
}

bool tuning_mentions(const TuningFile *file, uint64_t hash) {
    const TuningEntry *entry;
    for (size_t at = place_of(file, hash); (entry = entry_at(file, at, hash)); at++)
        if (entry->kind == ENTRY_SHADER || entry->kind == ENTRY_TRIAL)
            return true;
    return false;
}

const TuningEntry *tuning_find(const TuningFile *file, const char *device, const char *shader,
                               bool is_fast) {
    uint64_t hash = strtoull(shader, NULL, 16);
    const TuningEntry *found = NULL, *entry;
    for (size_t at = place_of(file, hash); (entry = entry_at(file, at, hash)); at++) {
        bool is_outranked = found && found->kind == ENTRY_SHADER && entry->kind != ENTRY_SHADER;
        if (!is_outranked && entry->is_fast == is_fast && text_equals(entry->shader, shader) &&
            text_equals(entry->device, device))
            found = entry;
    }
    return found;
}

void tuning_guards(const TuningEntry *entry, Guards *guards) {
    guards->count = 0;
    for (Text rest = entry->lines; rest.length;) {
        TuningLine line = take_line(&rest);
        if (text_equals(line.keyword, "when"))
            guards_read(guards, line.rest);
    }
}

void tuning_pairs(const TuningEntry *entry, Pairs *pairs) {
    for (Text rest = entry->lines; rest.length;) {
        TuningLine line = take_line(&rest);
        if (text_equals(line.keyword, "times"))
            read_pairs(pairs, line.rest);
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
