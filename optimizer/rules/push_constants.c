/* Integers whose push-constant words the caller gave are constants. */
#include "analysis/push_constants.h"
#include "rules/rules.h"

Id baked_push_constant(Module *m, Id inst) {
    uint32_t offset = 0;
    uint64_t words = push_words_read_by(m, inst, &offset);
    if (!words || words & ~m->options->baked_push_words)
        return 0;
    Shape shape = shape_of(m, inst);
    uint64_t bits[MAX_LANES] = {0};
    for (uint32_t bit = 0; bit < (uint32_t)shape.lanes * shape.width; bit += 8, offset++) {
        uint64_t byte = m->options->push_words[offset / 4] >> offset % 4 * 8 & 0xFF;
        bits[bit / shape.width] |= byte << bit % shape.width;
    }
    m->has_changed = true;
    return make_constant(m, type_of(m, inst), bits);
}
