/* hone install, hone uninstall */
#include "cli/launch/launch.h"

#include <errno.h>
#include <stdio.h>

static size_t change_count;

static void print_change(const char *manifest, bool is_added) {
    printf("%s %s\n", is_added ? "registered" : "removed", printable(manifest));
    change_count++;
}

static const char *explain(int error, OsScope scope) {
    switch (error) {
    case ENOSYS:
        return "the loader has no registry on this system, and finds a layer by its folder; "
               "`hone doctor` says how";
    case EILSEQ:
        return "the loader cannot read this folder's path; move Hone to one with only ASCII "
               "letters";
    default:
        return error == EACCES && scope == OS_FOR_MACHINE ? "this needs an administrator's prompt"
                                                          : os_error_text(error);
    }
}

/* Returns for whom. A NULL folder leaves none registered. */
static const char *register_folder(const Arguments *arguments, const char *folder) {
    bool for_user = option_value(arguments, "user"),
         for_machine = option_value(arguments, "machine");
    if (for_user && for_machine)
        bad_usage(arguments, "--user and --machine exclude each other");
    OsScope scope = for_user ? OS_FOR_USER : for_machine ? OS_FOR_MACHINE : os_usual_scope();
    const char *whom = scope == OS_FOR_USER ? "this user" : "this machine";
    if (!os_register_layer(folder, scope, print_change))
        fail(STATUS_FAILED, "cannot %s for %s: %s", arguments->command->name, whom,
             explain(errno, scope));
    return whom;
}

static Status install(const Arguments *arguments) {
    const char *folder = find_layer_folder();
    if (!folder)
        fail(STATUS_FAILED, "found no layer beside this command");
    printf("Hone is installed for %s. It runs in programs that have HONE_ENABLE=1.\n",
           register_folder(arguments, folder));
    return STATUS_DONE;
}

static Status uninstall(const Arguments *arguments) {
    const char *whom = register_folder(arguments, NULL);
    printf("Hone %s installed for %s.\n", change_count ? "is no longer" : "was not", whom);
    return STATUS_DONE;
}

static const Option options[] = {
    {"user", NULL, "For this user. Elevated programs ignore a user's layers.", 0},
    {"machine", NULL, "For every user. The default at an administrator's prompt.", 0},
    {0}};

const Command install_command = {
    .name = "install",
    .usage = "[--user | --machine]",
    .summary = "register the layer with the Vulkan loader of Windows",
    .details =
        "Registers the layer that came with this command, in place of any other copy of Hone.\n"
        "No file is copied, so the folder has to stay where it is.",
    .options = options,
    .run = install};

const Command uninstall_command = {
    .name = "uninstall",
    .usage = "[--user | --machine]",
    .summary = "take that registration back",
    .details = "Removes every copy of Hone from the registry of Windows. No file is deleted.",
    .options = options,
    .run = uninstall};
