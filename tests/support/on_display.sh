#!/bin/sh
# Runs a command on an X display of its own, and exits as the command does.
#
# Xvfb would reset when its last client leaves. That turns away the next client, and signals
# xvfb-run, which loses the command's status if it is cleaning up just then.
exec xvfb-run --auto-servernum --server-args='-screen 0 1280x1024x24 -noreset' "$@"
