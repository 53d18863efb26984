"""last_frame.py SCREEN COPY COMMAND...: copies Xvfb's screen file as COMMAND's window left it.

The window opens over one that has no background, so the server does not paint over its last frame.
"""

import ctypes
import subprocess
import sys
from pathlib import Path

COVER_SIZE = 4096
FEWEST_SHADES = 200  # in a picture; the file's colour table is skipped
HEADER_BYTES = 8192


def cover_screen() -> None:
    x11 = ctypes.CDLL("libX11.so.6")
    x11.XOpenDisplay.restype = ctypes.c_void_p
    display = ctypes.c_void_p(x11.XOpenDisplay(None))
    root, none = ctypes.c_ulong(x11.XDefaultRootWindow(display)), ctypes.c_ulong(0)
    window = x11.XCreateWindow(
        display, root, 0, 0, COVER_SIZE, COVER_SIZE, 0, 0, 0, None, none, None
    )
    x11.XMapWindow(display, ctypes.c_ulong(window))
    x11.XSync(display, 0)


def main() -> None:
    cover_screen()
    subprocess.run(sys.argv[3:], check=True)
    pixels = Path(sys.argv[1]).read_bytes()[HEADER_BYTES:]
    if len({pixels[i : i + 3] for i in range(0, len(pixels), 4)}) < FEWEST_SHADES:
        sys.exit("the screen shows no picture")
    Path(sys.argv[2]).write_bytes(pixels)


if __name__ == "__main__":
    main()
