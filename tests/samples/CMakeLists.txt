hone_add_shell_test(samples.suite samples.sh ON_DEVICE)
