/* A value is a constant if its words are known: baked by the caller, or tested by a guard. */
#include "analysis/uniform_words.h"
#include "rules/rules.h"

static bool read_guarded(const Module *m, const HoneGuard *guard, const Place *place, Shape shape,
                         uint64_t *bits) {
    if (shape.width != 32 || (shape.kind == KIND_FLOAT && !may_shape_floats(m)))
        return false;
    const HoneWordValue *value = guard ? guarded_value(guard, place->address) : NULL;
    if (value)
        *bits = value->bits;
    return value;
}

static bool read_baked(const Module *m, const Place *place, Shape shape, uint64_t *bits) {
    if (place->address.set != HONE_PUSH_CONSTANTS || shape.kind != KIND_INT ||
        shape_of_type(m, place->type).kind != KIND_INT)
        return false;
    for (uint32_t bit = 0, at = place->address.offset; bit < shape.width; bit += 8, at++) {
        if (at / 4 >= HONE_MAX_PUSH_WORDS || !(m->options->baked_push_words >> at / 4 & 1))
            return false;
        *bits |= (uint64_t)(m->options->push_words[at / 4] >> at % 4 * 8 & 0xFF) << bit;
    }
    return true;
}

Id known_words(Module *m, Id inst, const HoneGuard *guard) {
    Shape shape = shape_of(m, inst);
    uint64_t bits[MAX_LANES] = {0};
    for (uint32_t lane = 0; lane < shape.lanes; lane++) {
        Place place;
        if (!find_place(m, inst, lane, &place) ||
            !(read_guarded(m, guard, &place, shape, &bits[lane]) ||
              read_baked(m, &place, shape, &bits[lane])))
            return 0;
    }
    m->outcome.has_changed |= shape.lanes > 0;
    return shape.lanes ? make_constant(m, type_of(m, inst), bits) : 0;
}
