/* For each system's os_run: this process's standard input, over again for each run. */
#ifndef HONE_OS_INPUT_H
#define HONE_OS_INPUT_H

#include "os/files.h"

/* Makes the file that keeps what has been read. The first folder counts. */
bool os_open_recording(const char *folder);

/* After the last run. On Windows and on NFS, a folder cannot be removed while the file is open. */
void os_close_recording(void);

/* Waits for some of the input; 0 at its end. */
typedef size_t OsInputReader(char *piece, size_t size);

/* Hands over the input from its start, until it ends or is refused. Call it on a thread. */
void os_feed_input(OsInputReader *read_input, OsConsumer *consume, void *context);

#endif
