/* hone passes */
#include "toolkit/arguments.h"

#include <hone.h>
#include <stdio.h>

static Status list_passes(const Arguments *arguments) {
    (void)arguments;
    const HonePass *pass;
    for (size_t i = 0; (pass = hone_pass(i)); i++)
        printf("%-16s %-7s %s\n", pass->name, pass->level, pass->description);
    return STATUS_DONE;
}

const Command passes_command = {
    .name = "passes",
    .usage = "",
    .summary = "list every pass, its level and what it does",
    .details = "Lists every pass, the lowest level that runs it, and what it does. An opt-in pass\n"
               "runs only when named, as in --passes +replicate.",
    .run = list_passes};
