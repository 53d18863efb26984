/* glslang, in process. */
#ifndef TESTS_SUPPORT_GLSL_H
#define TESTS_SUPPORT_GLSL_H

#include "spirv.h"

typedef enum DebugInfo {
    DEBUG_INFO_NONE,
    DEBUG_INFO_LINES,       /* glslang -g */
    DEBUG_INFO_NON_SEMANTIC /* glslang -gVS */
} DebugInfo;

/* NULL, or why the installed glslang cannot be relied on for this debug information. */
const char *glsl_cannot_make(DebugInfo debug_info);

/* Compiles to unoptimized SPIR-V 1.`minor`. The ending of `name`, such as ".frag", picks the stage.
 */
Spirv glsl_compile(const char *name, const char *source, unsigned minor, DebugInfo debug_info,
                   Message *error);

/* For a test's own source: a mistake in it ends the program. */
Spirv glsl_must_compile(const char *name, const char *source, unsigned minor, DebugInfo debug_info);

#endif
