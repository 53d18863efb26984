#include "os/process.h"
#include "toolkit/arguments.h"

#include <stdio.h>

extern const Command opt_command, passes_command, run_command, doctor_command, ab_command,
    report_command, bisect_command, install_command, uninstall_command, tune_command;

static const Command *const commands[] = {
    &opt_command, &passes_command, &run_command,    &tune_command,    &doctor_command,
    &ab_command,  &report_command, &bisect_command, &install_command, &uninstall_command};

static void print_overview(FILE *stream) {
    fputs("usage: hone COMMAND [ARGUMENT]...\n\n"
          "Hone optimizes SPIR-V, in files or on its way to a Vulkan driver.\n\nCommands:\n",
          stream);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        fprintf(stream, "  %-9s %s\n", commands[i]->name, commands[i]->summary);
    fputs("\n`hone COMMAND --help` describes one, and `hone --version` gives the version.\n"
          "Exit status: 0 done, 1 bad input or a failed job, 2 bad usage.\n",
          stream);
}

static Status dispatch(const char *name, char **words) {
    static char *help_words[] = {"--help", NULL};
    bool wants_help = same_text(name, "help") || same_text(name, "--help") || same_text(name, "-h");
    if (wants_help && *words) {
        name = *words;
        words = help_words;
        wants_help = false;
    }
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (same_text(name, commands[i]->name)) {
            Arguments arguments = parse_arguments(commands[i], words);
            return commands[i]->run(&arguments);
        }
    }
    if (wants_help)
        print_overview(stdout);
    else if (same_text(name, "--version"))
        print_version();
    else
        fail(STATUS_USAGE, "unknown command '%s'\nTry `hone --help`.", name);
    return STATUS_DONE;
}

int main(int count, char **words) {
    words = os_start_command(words);
    if (count < 2) {
        print_overview(stderr);
        return STATUS_USAGE;
    }
    Status status = dispatch(words[1], words + 2);
    if (fflush(stdout) != 0 || ferror(stdout))
        fail(STATUS_FAILED, "cannot write to standard output");
    return status;
}
