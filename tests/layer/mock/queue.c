#include "queue.h"

#include "recorded.h"
#include "support/files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

_Noreturn void mock_gpu_refuse(const char *rule) {
    fprintf(stderr, "the mock GPU requires %s\n", rule);
    abort();
}

typedef struct Execution {
    VkPipeline compute, graphics;
    bool is_in_pass, is_suspended;
} Execution;

MockGpu mock_gpu;
static const Commands *waiting[16];
static size_t waiting_count;

void mock_gpu_reset(void) {
    mock_gpu = (MockGpu){.period = 1, .valid_bits = 64, .work_ticks = 1000, .twin_ticks = 1000};
    waiting_count = 0;
}

static uint64_t ticks_of(VkPipeline pipeline) {
    if (mock_gpu.run)
        return mock_gpu.run(pipeline);
    for (size_t i = 0; i < COUNT_OF(mock_gpu.own_pipelines); i++)
        if (mock_gpu.own_pipelines[i] == pipeline)
            return mock_gpu.work_ticks;
    return mock_gpu.twin_ticks;
}

static void run_query_command(const Command *command) {
    Query *queries = command->object;
    for (uint32_t i = 0; i < command->number; i++) {
        if (command->opcode == RESET) {
            queries[i].state = QUERY_RESET;
        } else if (command->opcode == TIMESTAMP) {
            REQUIRE(queries[i].state == QUERY_RESET);
            queries[i] =
                (Query){QUERY_WRITTEN, mock_gpu.clock & UINT64_MAX >> (64 - mock_gpu.valid_bits)};
            mock_gpu.timestamps++;
        } else {
            REQUIRE(queries[i].state == QUERY_WRITTEN);
            memcpy(command->destination + i * sizeof(uint64_t), &queries[i].ticks,
                   sizeof(uint64_t));
        }
    }
}

static void run(const Commands *commands, Execution *state) {
    for (const Command *command = commands->list; command < commands->list + commands->count;
         command++) {
        switch (command->opcode) {
        case BIND:
            state->compute = HANDLE_OF(VkPipeline, command->object);
            break;
        case DISPATCH:
            mock_gpu.dispatched[mock_gpu.dispatch_count++ % MAX_MOCK_DISPATCHES] = state->compute;
            mock_gpu.clock += command->number * ticks_of(state->compute);
            break;
        case BIND_GRAPHICS:
            state->graphics = HANDLE_OF(VkPipeline, command->object);
            break;
        case DRAW:
            mock_gpu.drawn = state->graphics;
            mock_gpu.clock += ticks_of(state->graphics);
            break;
        case TRACE:
            mock_gpu.clock += mock_gpu.work_ticks;
            break;
        case EXECUTE:
            run(command->object, state);
            break;
        case BEGIN_PASS:
            state->is_in_pass = true;
            state->is_suspended = command->number & VK_RENDERING_SUSPENDING_BIT;
            break;
        case END_PASS:
            state->is_in_pass = false;
            break;
        default:
            REQUIRE(commands->allows_timestamps && !state->is_in_pass && !state->is_suspended);
            if (command->opcode == FILL)
                atomic_store((_Atomic uint32_t *)(void *)command->destination, command->number);
            else
                run_query_command(command);
        }
    }
}

void mock_gpu_resume(void) {
    Execution state = {0};
    for (size_t i = 0; i < waiting_count; i++)
        run(waiting[i], &state);
    waiting_count = 0;
    mock_gpu.is_paused = false;
}

void mock_gpu_run_newest(void) {
    run(waiting[--waiting_count], &(Execution){0});
}

void mock_gpu_submit(const Commands *commands) {
    REQUIRE(waiting_count < COUNT_OF(waiting));
    waiting[waiting_count++] = commands;
}
