/* Completes a case's assembly: sorts its lines into sections and declares what it leaves out. */
#ifndef TESTS_OPTIMIZER_ASSEMBLY_H
#define TESTS_OPTIMIZER_ASSEMBLY_H

#include "case_file.h"

/* The line with a `gives` directive stores its result in a variable of this name and its number. */
#define OUTPUT_PREFIX "%out_"
/* `%x = input %type` loads from a variable of this name and x. */
#define INPUT_PREFIX "%in_"

/* The caller frees the result. */
char *complete_assembly(const Case *test, unsigned minor_version);

#endif
