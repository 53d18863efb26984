#include "cli/tune/summary.h"

#include "toolkit/figures.h"
#include "toolkit/support.h"

#include <stdio.h>

static double share_of(const Subject *subject, uint64_t total_ns) {
    return total_ns ? 100.0 * (double)gpu_ns_of(&subject->measures.timing) / (double)total_ns : 0;
}

double untuned_ns_of(const TunedShader *shader) {
    const Measures *measures = &shader->subject.measures;
    if (!measures->paired_count)
        return (double)usual_ns(&measures->timing);
    double sum_ns = 0;
    for (uint32_t i = 0; i < pair_count(&measures->pairs); i++)
        sum_ns += (double)measures->pairs.items[i].untuned_ns;
    return sum_ns / (double)measures->paired_count;
}

double tuned_ns_of(const TunedShader *shader) {
    uint32_t hundredths = speed_of(&shader->subject.measures.pairs);
    return hundredths ? untuned_ns_of(shader) * 100 / hundredths : 0;
}

static bool has_steady_values(Fate fate) {
    return fate != FATE_NOT_STEADY;
}

static bool has_row(Fate fate) {
    return has_steady_values(fate) && fate != FATE_LITTLE_TIME;
}

static bool is_kept(Fate fate) {
    return fate == FATE_KEPT;
}

static void print_table(const Shaders *shaders, uint64_t total_ns) {
    printf("%-25s %6s %10s %10s %7s %10s\n", "Shader", "Share", "Untuned", "Tuned", "Speed",
           "Compiling");
    for (size_t i = 0; i < shaders->count; i++) {
        const TunedShader *shader = shader_at(shaders, i);
        const Subject *subject = &shader->subject;
        if (has_row(subject->fate))
            printf("%-25s %5.0f%% %10s %10s %7s %10s  %s\n", printable(subject->measures.name),
                   share_of(subject, total_ns), duration_text(untuned_ns_of(shader)),
                   duration_text(tuned_ns_of(shader)), speed_text(&subject->measures.pairs).text,
                   duration_text((double)compile_ns_of(&shader->trial_timing)),
                   fate_text(subject->fate));
    }
    puts("\nShares are of the GPU time. Times are those of a dispatch, or of a whole render pass "
         "that has the shader.");
}

static bool needs_level_fast(const Subject *subject) {
    return subject->measures.has_fast_words && !subject->measures.is_guarded;
}

static void print_fast_shaders(const Shaders *shaders, uint64_t total_ns) {
    size_t count = 0;
    double share = 0;
    for (size_t i = 0; i < shaders->count; i++) {
        const Subject *subject = shaders->subjects[i];
        count += needs_level_fast(subject);
        if (needs_level_fast(subject) && !subject->measures.is_vertex)
            share += share_of(subject, total_ns);
    }
    printf("--level fast could try %zu shader%s, with %.0f%% of the GPU time, on values that "
           "shape floats.\n",
           count, plural(count), share);
}

void print_summary(const Shaders *shaders, size_t run_count) {
    uint64_t total_ns = total_gpu_ns(shaders->subjects, shaders->count);
    size_t rows = count_shaders(shaders, has_row),
           steady = count_shaders(shaders, has_steady_values);
    bool has_withheld = false;
    for (size_t i = 0; i < shaders->count; i++)
        has_withheld |= needs_level_fast(shaders->subjects[i]);
    if (rows)
        print_table(shaders, total_ns);
    printf("%zu shader%s, %zu with steady values%s, %zu made faster; %zu run%s.\n", shaders->count,
           plural(shaders->count), steady, has_withheld ? " that level safe may fold" : "",
           count_shaders(shaders, is_kept), run_count, plural(run_count));
    if (steady > rows)
        printf("%zu took too little time to be worth a trial.\n", steady - rows);
    if (has_withheld)
        print_fast_shaders(shaders, total_ns);
}
