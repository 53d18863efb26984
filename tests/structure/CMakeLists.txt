hone_add_shell_test(structure.includes includes.sh)
