/* A user of the installed library, in C that is also C++. It shrinks the module that it is fed. */
#include <hone.h>
#include <stdio.h>

int main(void) {
    static uint32_t words[1 << 16];
    size_t count = fread(words, sizeof *words, sizeof words / sizeof *words, stdin);
    HoneOutput output;
    HoneResult result = hone_optimize(words, count, NULL, &output);
    bool shrank = result == HONE_SUCCESS && output.words && output.word_count < count;
    printf("libhone %s: %s\n", hone_version(), shrank ? "smaller" : output.reason);
    hone_output_free(&output);
    return !shrank;
}
