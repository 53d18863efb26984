/* Preloaded into a program: copies the pixels of Xvfb's file $SCREEN to `out.bgrx` when the program
 * is about to close its window. Any later would be too late, since a busy server drops the requests
 * of a client that has gone. */
#include <stdio.h>
#include <stdlib.h>
#include <xcb/xcb.h>

enum {
    HEADER_BYTES = 8192 /* with the file's colour table */
};

xcb_void_cookie_t xcb_destroy_window(xcb_connection_t *connection, xcb_window_t window) {
    free(xcb_get_geometry_reply(connection, xcb_get_geometry(connection, window), NULL));
    FILE *screen = fopen(getenv("SCREEN"), "rb"), *copy = fopen("out.bgrx", "wb");
    if (!screen || !copy || fseek(screen, HEADER_BYTES, SEEK_SET) != 0)
        abort();
    int all_bits = 0;
    for (int byte; (byte = getc(screen)) != EOF; putc(byte, copy))
        all_bits |= byte;
    if (all_bits == 0 || fclose(screen) != 0 || fclose(copy) != 0)
        abort();
    return (xcb_void_cookie_t){0};
}
