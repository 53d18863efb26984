hone_add_shell_test(ci.skips skips.sh)
