#include "cli/modules/folder.h"

#include "cli/base/table.h"
#include "os/files.h"
#include "os/process.h"
#include "settings/text.h"
#include "toolkit/support.h"

#include <errno.h>
#include <string.h>

typedef struct Planning {
    FolderPlan plan;
    const char *from, *to;
    const char *real_output; /* NULL unless there may be earlier output to leave out */
    Table inputs;            /* by real path */
} Planning;

const char *path_in(const char *folder, const char *name) {
    return text("%s%s%s", folder, !*os_file_name(folder) || !*name ? "" : "/", name);
}

static const char *real_path(const char *path) {
    char *real = os_real_path(path);
    return real ? keep(real) : NULL;
}

static bool is_module_name(const char *name) {
    const char *extension = strrchr(name, '.');
    return extension && text_equals(text_of(extension), ".spv");
}

static void add_entry(const char *name, int error, void *context) {
    Planning *planning = context;
    ModulePaths module = {.from = path_in(planning->from, name)};
    if (planning->to)
        module.to = path_in(planning->to, name);
    const char *real = real_path(module.from);
    if (real && planning->real_output && os_path_is_within(real, planning->real_output))
        return;
    if (!is_module_name(name) && (!error || error == ELOOP || error == ENOENT)) {
        if (error)
            warn("%s: left out: the link leads %s", printable(module.from),
                 error == ELOOP ? "in a circle" : "nowhere");
        planning->plan.other_files++;
        return;
    }
    if (error || !real) {
        module.obstacle = os_error_text(error ? error : errno);
    } else if (!os_is_regular_file(real)) {
        module.obstacle = "not a regular file";
    } else {
        /* A second name for a file that is optimized in place. */
        if (table_get(&planning->inputs, real) != TABLE_ABSENT && planning->to &&
            os_is_same_file(planning->from, planning->to))
            return;
        table_set(&planning->inputs, real, 0);
    }
    *APPEND(planning->plan.modules, planning->plan.module_count) = module;
}

FolderPlan plan_folder(const char *from, const char *to) {
    Planning planning = {.from = from, .to = to, .real_output = to ? real_path(to) : NULL};
    const char *real_input = real_path(from);
    if (!real_input ||
        (planning.real_output && os_path_is_within(real_input, planning.real_output)))
        planning.real_output = NULL;
    os_visit_files(from, add_entry, &planning);
    for (size_t i = 0; to && i < planning.plan.module_count; i++) {
        ModulePaths *module = &planning.plan.modules[i];
        const char *target = real_path(module->to);
        if (target && table_get(&planning.inputs, target) != TABLE_ABSENT &&
            !os_is_same_file(module->from, target))
            module->obstacle = text("its output would replace the input %s", printable(module->to));
    }
    table_free(&planning.inputs);
    return planning.plan;
}
