/* hone-sample */
#include "contest.h"
#include "os/process.h"
#include "toolkit/environment.h"
#include "toolkit/figures.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const Workload *workload_named(const Arguments *arguments, const char *name) {
    for (const Workload *workload = workloads; workload->name; workload++)
        if (same_text(workload->name, name))
            return workload;
    bad_usage(arguments, "no sample is named '%s'; --list names them", name);
}

/* Ends in NULL. */
static const Workload **chosen_workloads(const Arguments *arguments) {
    const Workload **chosen = NULL;
    size_t count = 0;
    for (size_t i = 0; i < arguments->operand_count; i++)
        *APPEND(chosen, count) = workload_named(arguments, arguments->operands[i]);
    if (!count)
        for (const Workload *workload = workloads; workload->name; workload++)
            *APPEND(chosen, count) = workload;
    *APPEND(chosen, count) = NULL;
    return keep(chosen);
}

static bool compiles_too_slowly(const Gpu *gpu, const Workload *workload) {
    return workload->slow_compiler && gpu->properties12.driverID == VK_DRIVER_ID_MESA_LLVMPIPE &&
           strstr(gpu->properties12.driverInfo, workload->slow_compiler);
}

static void fit_suite_to_device(const Gpu *gpu, const Workload **chosen) {
    const Workload **kept = chosen;
    for (; *chosen; chosen++) {
        if (compiles_too_slowly(gpu, *chosen))
            printf("%s runs only when named: without Hone, this driver compiles it for half a "
                   "minute.\n",
                   (*chosen)->name);
        else
            *kept++ = *chosen;
    }
    *kept = NULL;
}

/* An ordinary Vulkan program, which knows nothing of Hone. */
static Status run_plainly(const Workload **chosen, bool were_named, const Rules *rules) {
    Gpu gpu;
    open_gpu(&gpu, &(GpuConfig){.validate = rules->validate, .validate_synchronization = true});
    if (!were_named)
        fit_suite_to_device(&gpu, chosen);
    for (; *chosen; chosen++) {
        const Workload *workload = *chosen;
        Work *work = workload->kind->create(workload, &gpu, false);
        for (size_t round = 0; round < rules->rounds; round++)
            workload->kind->run(work);
        printf("%016llx  %s\n",
               (unsigned long long)content_hash(work->output->words, work->output->size),
               workload->name);
        save_picture(work, rules);
        workload->kind->destroy(work);
    }
    close_gpu(&gpu);
    return STATUS_DONE;
}

static void examine_device(const Workload **chosen, bool were_named) {
    Gpu gpu;
    open_gpu(&gpu, &(GpuConfig){0});
    printf("%s, %s\n", gpu.properties.deviceName, gpu.properties12.driverInfo);
    if (!gpu.timestamp_bits)
        puts("This device has no timestamps, so GPU time cannot be measured.");
    if (!were_named)
        fit_suite_to_device(&gpu, chosen);
    close_gpu(&gpu);
}

static Status run_contests(const Workload **chosen, bool were_named, Rules *rules) {
    os_set_environment("MESA_SHADER_CACHE_DISABLE", "true");
    os_set_environment("__GL_SHADER_DISK_CACHE", "0");
    examine_device(chosen, were_named);
    enable_layer();
    printf("Median GPU time of %zu interleaved runs, and creation time with a cold cache.\n\n",
           rules->rounds);
    print_estimate_heading("");
    for (size_t i = 0; chosen[i]; i++)
        rules->comparison_count += comparisons_of(chosen[i]);
    bool same = true;
    for (; *chosen; chosen++)
        same &= hold_contest(*chosen, rules);
    if (same)
        puts("\nThe outputs match.");
    return same ? STATUS_DONE : STATUS_FAILED;
}

static Status run_samples(const Arguments *arguments) {
    const Workload **chosen = chosen_workloads(arguments);
    if (option_value(arguments, "list")) {
        for (; *chosen; chosen++)
            printf("%-16s %s\n", (*chosen)->name, (*chosen)->description);
        return STATUS_DONE;
    }
    Rules rules = {.rounds = option_count(arguments, "rounds", 1, 1000000, 20),
                   .creation_rounds = option_count(arguments, "creations", 0, 1000, 7),
                   .validate = option_value(arguments, "validate"),
                   .picture = option_value(arguments, "picture")};
    export_given_settings(arguments);
    bool were_named = arguments->operand_count > 0;
    return option_value(arguments, "plain") ? run_plainly(chosen, were_named, &rules)
                                            : run_contests(chosen, were_named, &rules);
}

static const Option options[] = {
    {"list", NULL, "Name the samples.", 0},
    {"rounds", "N", "Timed runs of each side. Default: 20.", 0},
    {"creations", "N", "Timed creations of each side. Default: 7.", 0},
    {"picture", "FILE", "Save the scene as a PNG file.", 0},
    {"validate", NULL, "Run under the Khronos validation layer.", 0},
    {"plain", NULL, "Only run the work and print its checksum, as a subject for `hone ab`.", 0},
    {0}};

static const Command sample_command = {
    .name = "sample",
    .usage = "[OPTION]... [SETTING]... [SAMPLE]...",
    .details = "Times the samples, or the named ones, without and with Hone, and compares their\n"
               "outputs. HONE_SAMPLE_DEVICE=N chooses a device other than the first.",
    .options = options,
    .stands_alone = true,
    .takes_settings = true,
    .max_operands = SIZE_MAX};

int main(int count, char **words) {
    words = os_start_command(words);
    Arguments arguments = parse_arguments(&sample_command, count > 0 ? words + 1 : words);
    return run_samples(&arguments);
}
