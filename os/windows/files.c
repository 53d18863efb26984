#include "os/files.h"

#include "os/internal.h"
#include "os/system.h"
#include "os/windows/win32.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum {
    LARGEST_WRITE = 1 << 30,
    RENAME_ATTEMPTS = 20,
    RENAME_PAUSE_MS = 10
};

static bool is_stream(const char *path) {
    return strcmp(path, OS_STANDARD_INPUT) == 0 || strcmp(path, OS_STANDARD_OUTPUT) == 0;
}

static HANDLE open_file(const char *path, DWORD access, DWORD disposition) {
    if (!is_stream(path)) {
        HANDLE file = win32_open(path, access, disposition, 0);
        int error = errno;
        errno = !file && error == EACCES && os_is_folder(path) ? EISDIR : error;
        return file;
    }
    HANDLE self = GetCurrentProcess(), copy = NULL;
    HANDLE stream =
        GetStdHandle(strcmp(path, OS_STANDARD_INPUT) == 0 ? STD_INPUT_HANDLE : STD_OUTPUT_HANDLE);
    win32_check(DuplicateHandle(self, stream, self, &copy, 0, FALSE, DUPLICATE_SAME_ACCESS));
    return copy;
}

static bool close_after(HANDLE file, bool succeeded) {
    CloseHandle(file);
    return succeeded;
}

bool os_read_pieces(const char *path, OsConsumer *consume, void *context) {
    HANDLE file = open_file(path, GENERIC_READ, OPEN_EXISTING);
    if (!file)
        return false;
    char piece[1 << 14];
    for (DWORD count;;) {
        if (!win32_check(ReadFile(file, piece, sizeof piece, &count, NULL)))
            return close_after(file, errno == EPIPE); /* which is how a pipe ends */
        if (!count || !consume(piece, count, context))
            return close_after(file, !count);
    }
}

typedef struct Reading {
    OsBytes bytes;
    size_t capacity, max_size;
} Reading;

static bool keep_piece(const char *data, size_t size, void *context) {
    Reading *reading = context;
    OsBytes *bytes = &reading->bytes;
    if (size > reading->max_size - bytes->size) {
        errno = EFBIG;
        return false;
    }
    if (bytes->size + size >= reading->capacity) {
        reading->capacity = 2 * bytes->size + size + 1;
        char *grown = realloc(bytes->data, reading->capacity);
        if (!grown)
            return false;
        bytes->data = grown;
    }
    memcpy(bytes->data + bytes->size, data, size);
    bytes->data[bytes->size += size] = 0;
    return true;
}

bool os_read_file(const char *path, size_t max_size, OsBytes *bytes) {
    Reading reading = {.max_size = max_size};
    bool is_read = keep_piece("", 0, &reading) && os_read_pieces(path, keep_piece, &reading);
    if (!is_read)
        free(reading.bytes.data);
    *bytes = is_read ? reading.bytes : (OsBytes){0};
    return is_read;
}

static bool write_all(const char *data, size_t size, void *file) {
    for (DWORD count; size > 0; data += count, size -= count)
        if (!win32_check(WriteFile(file, data, size < LARGEST_WRITE ? (DWORD)size : LARGEST_WRITE,
                                   &count, NULL)))
            return false;
    return true;
}

static bool fill_and_close(HANDLE file, OsContent content) {
    return file &&
           close_after(file, content.source ? os_read_pieces(content.source, write_all, file)
                                            : write_all(content.data, content.size, file));
}

/* A virus scanner or an indexer often has a new file open for a moment. */
static bool rename_over(const wchar_t *from, const wchar_t *to) {
    for (int attempt = 1; !win32_check(MoveFileExW(from, to, MOVEFILE_REPLACE_EXISTING));
         attempt++) {
        if (attempt == RENAME_ATTEMPTS || (errno != EACCES && errno != EBUSY))
            return false;
        Sleep(RENAME_PAUSE_MS);
    }
    return true;
}

/* A new name in the folder of `path`, from malloc. */
static char *temporary_beside(const char *path) {
    return os_format("%.*s.hone-%lu-%llx.tmp", (int)(os_file_name(path) - path), path,
                     (unsigned long)GetCurrentThreadId(), (unsigned long long)os_now_ns());
}

static HANDLE create(const char *path, bool is_private) {
    return is_private ? win32_open_private(path, GENERIC_WRITE, CREATE_NEW)
                      : win32_open(path, GENERIC_WRITE, CREATE_NEW, 0);
}

static bool replace(const char *path, OsContent content) {
    char *temporary = temporary_beside(path);
    wchar_t *from = temporary ? win32_path(temporary) : NULL, *to = win32_path(path);
    bool written = from && to && fill_and_close(create(temporary, content.is_private), content) &&
                   rename_over(from, to);
    if (!written && from)
        DeleteFileW(from);
    free(temporary);
    free(from);
    free(to);
    return written;
}

bool os_write_content(const char *path, OsContent content) {
    HANDLE old = open_file(path, GENERIC_WRITE, OPEN_EXISTING);
    if (!old)
        return errno == ENOENT && replace(path, content);
    if (is_stream(path) || GetFileType(old) != FILE_TYPE_DISK)
        return fill_and_close(old, content);
    CloseHandle(old);
    char *target = os_real_path(path);
    bool written = target && replace(target, content);
    free(target);
    return written;
}

/* Only an attempt can tell what a folder's access list allows. */
bool os_can_write_file(const char *path) {
    HANDLE file = open_file(path, GENERIC_WRITE, OPEN_EXISTING);
    if (file || errno != ENOENT || !*path)
        return file && close_after(file, true);
    file = win32_open(path, GENERIC_WRITE | DELETE, CREATE_NEW, FILE_FLAG_DELETE_ON_CLOSE);
    return file && close_after(file, true);
}

/* A console takes UTF-16 whatever its code page, which is the host's to choose. */
static bool write_message(const char *data, size_t size) {
    HANDLE stream = GetStdHandle(STD_ERROR_HANDLE);
    DWORD unused;
    bool has_stream = GetFileType(stream) != FILE_TYPE_UNKNOWN;
    if (has_stream && !GetConsoleMode(stream, &unused))
        return write_all(data, size, stream);
    char *text = os_format("%.*s", (int)size, data);
    wchar_t *wide = text ? win32_wide(text) : NULL;
    bool written = wide;
    if (wide && has_stream)
        written = win32_check(WriteConsoleW(stream, wide, (DWORD)wcslen(wide), &unused, NULL));
    else if (wide)
        OutputDebugStringW(wide);
    free(text);
    free(wide);
    return written;
}

bool os_append(const char *path, const void *data, size_t size) {
    int64_t offset;
    return path ? os_append_at(path, data, size, &offset) : write_message(data, size);
}

bool os_append_at(const char *path, const void *data, size_t size, int64_t *offset) {
    HANDLE file = open_file(path, FILE_APPEND_DATA, OPEN_EXISTING);
    if (!file && errno == ENOENT)
        file = win32_open_private(path, FILE_APPEND_DATA, OPEN_ALWAYS);
    if (!file)
        return false;
    LARGE_INTEGER end;
    bool written = write_all(data, size, file);
    bool has_place = written && GetFileType(file) == FILE_TYPE_DISK &&
                     SetFilePointerEx(file, (LARGE_INTEGER){.QuadPart = 0}, &end, FILE_CURRENT);
    *offset = has_place && end.QuadPart >= (int64_t)size ? end.QuadPart - (int64_t)size : -1;
    return close_after(file, written);
}

bool os_overwrite(const char *path, int64_t offset, const void *old, const void *data,
                  size_t size) {
    HANDLE file = open_file(path, GENERIC_READ | GENERIC_WRITE, OPEN_EXISTING);
    if (!file)
        return false;
    LARGE_INTEGER place = {.QuadPart = offset};
    DWORD count;
    char *held = malloc(size);
    bool written = held && SetFilePointerEx(file, place, NULL, FILE_BEGIN) &&
                   ReadFile(file, held, (DWORD)size, &count, NULL) && count == size &&
                   memcmp(held, old, size) == 0 &&
                   SetFilePointerEx(file, place, NULL, FILE_BEGIN) && write_all(data, size, file);
    free(held);
    return close_after(file, written);
}

bool os_make_new_folder(const char *path, bool is_private) {
    Win32Privacy storage;
    SECURITY_ATTRIBUTES *rights = is_private ? win32_private_rights(&storage) : NULL;
    wchar_t *wide = rights || !is_private ? win32_path(path) : NULL;
    bool made = wide && win32_check(CreateDirectoryW(wide, rights));
    free(wide);
    return made;
}

/* As in C:, C:\, \ and \\server\share\. */
size_t os_root_length(const char *path) {
    size_t length = isalpha((unsigned char)*path) && path[1] == ':' ? 2 : 0;
    if (strspn(path, OS_SEPARATORS) == 2) {
        length = 2 + strcspn(path + 2, OS_SEPARATORS);
        length += strspn(path + length, OS_SEPARATORS);
        length += strcspn(path + length, OS_SEPARATORS);
    }
    return length + strspn(path + length, OS_SEPARATORS);
}

/* Follows links, opens folders too, and needs no right to read. */
static HANDLE open_to_examine(const char *path) {
    return win32_open(path, 0, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
}

/* False for a device or a pipe. */
static bool examine(const char *path, BY_HANDLE_FILE_INFORMATION *facts) {
    HANDLE file = open_to_examine(path);
    return file && close_after(file, GetFileType(file) == FILE_TYPE_DISK &&
                                         GetFileInformationByHandle(file, facts));
}

bool os_is_folder(const char *path) {
    BY_HANDLE_FILE_INFORMATION facts;
    return examine(path, &facts) && facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY;
}

bool os_is_regular_file(const char *path) {
    BY_HANDLE_FILE_INFORMATION facts;
    return examine(path, &facts) && !(facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY);
}

bool os_is_same_file(const char *path, const char *other_path) {
    BY_HANDLE_FILE_INFORMATION one, other;
    return examine(path, &one) && examine(other_path, &other) &&
           one.dwVolumeSerialNumber == other.dwVolumeSerialNumber &&
           one.nFileIndexHigh == other.nFileIndexHigh && one.nFileIndexLow == other.nFileIndexLow;
}

/* A copy keeps its source's time of writing, but not its time of change. */
uint64_t os_file_stamp(const char *path) {
    HANDLE file = win32_open(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, 0);
    FILE_BASIC_INFO facts;
    bool is_known = file && close_after(file, GetFileInformationByHandleEx(file, FileBasicInfo,
                                                                           &facts, sizeof facts));
    return is_known ? (uint64_t)facts.ChangeTime.QuadPart + (uint64_t)facts.LastWriteTime.QuadPart
                    : 0;
}

bool os_exists(const char *path) {
    HANDLE file = open_to_examine(path);
    return file && close_after(file, true);
}

char *os_absolute_path(const char *path) {
    return is_stream(path) ? os_format("%s", path) : win32_take_path(win32_full_path(path));
}

static DWORD ask_final_path(const void *file, wchar_t *buffer, DWORD size) {
    return GetFinalPathNameByHandleW((HANDLE)file, buffer, size, 0);
}

/* Some RAM disks and virtual drives cannot name their files' final paths. */
char *os_real_path(const char *path) {
    HANDLE file = open_to_examine(path);
    if (!file)
        return NULL;
    char *real = win32_take_path(win32_ask(ask_final_path, file));
    CloseHandle(file);
    return real ? real : os_absolute_path(path);
}
