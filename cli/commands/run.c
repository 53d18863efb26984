/* hone run */
#include "cli/launch/launch.h"

#include <errno.h>

static Status run(const Arguments *arguments) {
    export_given_settings(arguments);
    enable_layer();
    os_become(arguments->operands);
    fail(STATUS_FAILED, "cannot run %s: %s", arguments->operands[0], os_error_text(errno));
}

const Command run_command = {
    .name = "run",
    .usage = "[SETTING]... -- PROGRAM [ARGUMENT]...",
    .summary = "run a program with the layer on",
    .details = "Runs PROGRAM with the layer that was built or installed with this command.\n"
               "The exit status is the program's.",
    .takes_settings = true,
    .takes_program = true,
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .run = run};
