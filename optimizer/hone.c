#include <hone.h>
#include <stdlib.h>
#include <string.h>

const char *hone_version(void) {
    return HONE_VERSION;
}

HoneResult hone_optimize(const uint32_t *words, size_t word_count, const HoneOptions *options,
                         HoneOutput *output) {
    (void)words, (void)word_count, (void)options;
    *output = (HoneOutput){.reason = "this build has no reader"};
    return HONE_ERROR_UNSUPPORTED;
}

void hone_output_free(HoneOutput *output) {
    if (!output)
        return;
    free(output->words);
    *output = (HoneOutput){0};
}

HoneResult hone_inspect(const uint32_t *words, size_t word_count, HoneInterface *info) {
    (void)words, (void)word_count;
    *info = (HoneInterface){0};
    return HONE_ERROR_UNSUPPORTED;
}

void hone_interface_free(HoneInterface *info) {
    free(info->spec_constants);
    *info = (HoneInterface){0};
}
