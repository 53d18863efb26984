/* What the mock driver's command buffers hold, for its GPU to run. */
#ifndef TESTS_LAYER_MOCK_RECORDED_H
#define TESTS_LAYER_MOCK_RECORDED_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define REQUIRE(condition) ((condition) ? (void)0 : mock_gpu_refuse(#condition))
_Noreturn void mock_gpu_refuse(const char *rule);

typedef enum Opcode {
    BIND,
    BIND_GRAPHICS,
    DISPATCH,
    DRAW,
    TRACE,
    RESET,
    TIMESTAMP,
    COPY,
    FILL,
    EXECUTE,
    BEGIN_PASS,
    END_PASS
} Opcode;

typedef struct Command {
    Opcode opcode;
    void *object;
    uint32_t number;
    char *destination;
} Command;

typedef struct Commands {
    void *dispatch_key;
    bool allows_timestamps;
    struct Commands *next_in_pool;
    size_t count;
    Command list[1024];
} Commands;

typedef struct Query {
    enum {
        QUERY_NEW,
        QUERY_RESET,
        QUERY_WRITTEN
    } state;
    uint64_t ticks;
} Query;

/* It waits for mock_gpu_resume. */
void mock_gpu_submit(const Commands *commands);

#endif
