/* last-frame SCREEN COPY COMMAND...: copies Xvfb's screen file as COMMAND's window left it.
 *
 * The window opens over one that has no background, so the server does not paint over its last
 * frame. */
#include "support/files.h"

#include <X11/Xlib.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    COVER_SIZE = 4096,
    HEADER_BYTES = 8192, /* with the file's colour table */
    FEWEST_SHADES = 200, /* in a picture */
};

static void cover_screen(void) {
    Display *display = XOpenDisplay(NULL);
    if (!display)
        die("there is no X display");
    XMapWindow(display,
               XCreateWindow(display, DefaultRootWindow(display), 0, 0, COVER_SIZE, COVER_SIZE, 0,
                             CopyFromParent, CopyFromParent, CopyFromParent, 0, NULL));
    XSync(display, False);
}

static size_t count_shades(const uint8_t *pixels, size_t size) {
    bool *seen = allocate(1 << 24, sizeof *seen);
    size_t count = 0;
    for (size_t at = 0; at + 4 <= size; at += 4) {
        bool *shade = &seen[pixels[at] | pixels[at + 1] << 8 | pixels[at + 2] << 16];
        count += !*shade;
        *shade = true;
    }
    free(seen);
    return count;
}

int main(int argc, char **argv) {
    if (argc < 4)
        die("usage: last-frame SCREEN COPY COMMAND...");
    cover_screen();
    pid_t child;
    int status;
    if (posix_spawnp(&child, argv[3], NULL, NULL, argv + 3, environ) ||
        waitpid(child, &status, 0) < 0 || status)
        die("%s failed", argv[3]);

    size_t size;
    uint8_t *screen = read_file(argv[1], &size);
    if (size < HEADER_BYTES ||
        count_shades(screen + HEADER_BYTES, size - HEADER_BYTES) < FEWEST_SHADES)
        die("the screen shows no picture");
    write_file(argv[2], screen + HEADER_BYTES, size - HEADER_BYTES);
    free(screen);
    return 0;
}
