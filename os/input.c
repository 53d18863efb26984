/* Gives every run of a program the same standard input. It is read only as fast as a run takes it,
 * so one that never ends, or never begins, holds nothing up. */
#include "os/input.h"

#include "os/shared_file.h"
#include "os/threads.h"

#include <stdatomic.h>
#include <stdlib.h>

enum {
    PIECE_SIZE = 1 << 16
};

static struct {
    OsMutex reading; /* an ended run's feeder may hold it until more input comes */
    _Atomic uint64_t size;

    OsMutex lock; /* guards the rest, since such a feeder may outlive the file */
    bool is_open;
    OsSharedFile file;
} recording = {.reading = OS_MUTEX_INIT, .lock = OS_MUTEX_INIT};

bool os_open_recording(const char *folder) {
    os_lock(&recording.lock);
    if (!recording.is_open)
        recording.is_open = os_shared_open(&recording.file, folder, "input");
    bool is_open = recording.is_open;
    os_unlock(&recording.lock);
    return is_open;
}

void os_close_recording(void) {
    os_lock(&recording.lock);
    if (recording.is_open)
        os_shared_close(recording.file);
    recording.is_open = false;
    os_unlock(&recording.lock);
}

static bool write_recording(uint64_t offset, const char *piece, size_t size) {
    os_lock(&recording.lock);
    bool is_written = recording.is_open && os_shared_write(recording.file, offset, piece, size);
    os_unlock(&recording.lock);
    return is_written;
}

static bool read_recording(uint64_t offset, char *piece, size_t size) {
    os_lock(&recording.lock);
    bool is_read = recording.is_open && os_shared_read(recording.file, offset, piece, size);
    os_unlock(&recording.lock);
    return is_read;
}

/* False at the end of the input. */
static bool record_past(OsInputReader *read_input, uint64_t offset, char *piece) {
    os_lock(&recording.reading);
    size_t size = recording.size == offset ? read_input(piece, PIECE_SIZE) : 0;
    if (size && write_recording(offset, piece, size))
        recording.size += size;
    os_unlock(&recording.reading);
    return recording.size > offset;
}

void os_feed_input(OsInputReader *read_input, OsConsumer *consume, void *context) {
    char *piece = malloc(PIECE_SIZE);
    uint64_t offset = 0;
    while (piece && (offset < recording.size || record_past(read_input, offset, piece))) {
        uint64_t left = recording.size - offset;
        size_t size = left < PIECE_SIZE ? (size_t)left : PIECE_SIZE;
        if (!read_recording(offset, piece, size) || !consume(piece, size, context))
            break;
        offset += size;
    }
    free(piece);
}
