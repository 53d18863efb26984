/* hone install, hone uninstall */
#include "cli/launch/launch.h"
#include "toolkit/manifests.h"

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

static OsScope chosen_scope(const Arguments *arguments) {
    bool for_user = option_value(arguments, "user");
    bool for_machine = option_value(arguments, "machine");
    if (for_user && for_machine)
        bad_usage(arguments, "--user and --machine exclude each other");
    if (for_user)
        return OS_FOR_USER;
    return for_machine ? OS_FOR_MACHINE : os_usual_scope();
}

static const char *whom_of(OsScope scope) {
    return scope == OS_FOR_USER ? "this user" : "this machine";
}

static noreturn void fail_to_register(const Arguments *arguments, OsScope scope) {
    fail(STATUS_FAILED, "cannot %s for %s: %s", arguments->command->name, whom_of(scope),
         explain(errno, scope));
}

static void mention_other_scope(OsScope scope) {
    OsScope other = scope == OS_FOR_USER ? OS_FOR_MACHINE : OS_FOR_USER;
    char *manifest = os_registered_manifest(other);
    if (manifest)
        printf("A copy is still registered for %s%s: %s\n`hone uninstall %s` removes it.\n",
               whom_of(other), other == OS_FOR_MACHINE ? ", and comes before a user's" : "",
               printable(keep(manifest)), other == OS_FOR_USER ? "--user" : "--machine");
}

static Status install(const Arguments *arguments) {
    OsScope scope = chosen_scope(arguments);
    const char *folder = find_layer_folder();
    if (!folder)
        fail(STATUS_FAILED, "found no layer beside this command");
    if (os_register_layer(folder, scope, print_change)) {
        printf("Hone is installed for %s. It runs in programs that have HONE_ENABLE=1.\n",
               whom_of(scope));
        mention_other_scope(scope);
    } else if (errno == ENOSYS) {
        write_right_manifests(folder, folder);
        printf("The manifests in %s/vulkan now lead to this copy's library.\n"
               "`hone doctor` says whether the loader finds them.\n",
               printable(folder));
    } else {
        fail_to_register(arguments, scope);
    }
    return STATUS_DONE;
}

static Status uninstall(const Arguments *arguments) {
    OsScope scope = chosen_scope(arguments);
    if (!os_register_layer(NULL, scope, print_change))
        fail_to_register(arguments, scope);
    printf("Hone %s installed for %s.\n", change_count ? "is no longer" : "was not",
           whom_of(scope));
    mention_other_scope(scope);
    return STATUS_DONE;
}

static const Option options[] = {
    {"user", NULL, "For this user. Elevated programs ignore a user's layers.", 0},
    {"machine", NULL, "For every user. The default at an administrator's prompt.", 0},
    {0}};

const Command install_command = {
    .name = "install",
    .usage = "[--user | --machine]",
    .summary = "lead the Vulkan loader to this copy of the layer",
    .details =
        "On Windows, registers the layer that came with this command, in place of any other\n"
        "copy of Hone. On Linux, points its manifests at its library, as is needed after a\n"
        "move. No file is copied, so the folder has to stay where it is.",
    .options = options,
    .run = install};

const Command uninstall_command = {
    .name = "uninstall",
    .usage = "[--user | --machine]",
    .summary = "take its registration on Windows back",
    .details = "Removes every copy of Hone from the registry of Windows. No file is deleted.",
    .options = options,
    .run = uninstall};
