#include "insides.h"

#include "core/stream.h"
#include "pipeline/pipeline.h"

Visit visit_function(const char *assembly, void (*visit)(Module *, Function *, const void *),
                     const void *context) {
    static const HoneOptions options;
    static Visit outcome;
    static Module m;
    Spirv input = assemble(assembly);
    m = (Module){.options = &options, .work_left = INT32_MAX};
    m.memory = (Memory){
        .allowance = SIZE_MAX, .reason = outcome.reason, .reason_size = sizeof outcome.reason};
    if (!setjmp(m.memory.on_failure)) {
        read_module(&m, input.words, input.count, READ_ALL);
        process_declarations(&m);
        build_call_graph(&m);
        start_checking(&m);
        visit(&m, m.functions, context);
    }
    release_module(&m);
    spirv_free(&input);
    outcome.result = m.memory.result;
    return outcome;
}

Id first_with_opcode(Module *m, Function *function, uint32_t op) {
    for_each_block (m, block, function)
        for_each_inst (m, inst, block->label)
            if (opcode(m, inst) == op)
                return inst;
    return 0;
}
