#include "core/operands.h"

typedef struct Decoder {
    Module *m;
    Id inst;
    uint32_t at, count, id_mask;
} Decoder;

static void take_operands(Decoder *d, uint32_t count, bool are_ids) {
    if (!count || count > d->count - d->at)
        malformed(d->m, "%s lacks an operand", opcode_name(d->m, d->inst));
    uint32_t op = opcode(d->m, d->inst);
    if (d->at + count > 32 && op != SpvOpSwitch && op != SpvOpEntryPoint &&
        are_ids != d->id_mask >> 31)
        unsupported(d->m, "%s has too many operands of mixed kinds", opcode_name(d->m, d->inst));
    if (are_ids && d->at < 32)
        d->id_mask |= 1u << d->at;
    d->at += count;
}

/* The first enumerant at or after this one. */
static const Enumerant *seek_enumerant(char letter, uint32_t value) {
    uint32_t low = 0, high = enumerant_count - 1;
    while (low < high) {
        const Enumerant *middle = &enumerants[(low + high) / 2];
        if (middle->letter < letter || (middle->letter == letter && middle->value < value))
            low = (low + high) / 2 + 1;
        else
            high = (low + high) / 2;
    }
    return &enumerants[low];
}

static void take_pattern(Decoder *d, const char *pattern);

static void take_parameters(Decoder *d, char letter, uint32_t value) {
    const Enumerant *enumerant = seek_enumerant(letter, value);
    if (enumerant->letter != letter || enumerant->value != value)
        unsupported(d->m, "%s has the unknown operand %u", opcode_name(d->m, d->inst), value);
    take_pattern(d, enumerant->pattern);
}

static void take_enumerant(Decoder *d, char letter) {
    uint32_t value = literal(d->m, d->inst, d->at);
    take_operands(d, 1, false);
    if (!seek_enumerant(letter, 0)->is_mask_bit)
        take_parameters(d, letter, value);
    else
        for (; value; value &= value - 1)
            take_parameters(d, letter, value & -value);
}

/* Recurses only as deep as the grammar nests enumerants. */
static void take_pattern(Decoder *d, const char *pattern) {
    for (; *pattern; pattern++) {
        switch (*pattern) {
        case '?':
            pattern += d->at == d->count;
            break;
        case '*':
            while (d->at < d->count)
                take_pattern(d, pattern + 1);
            return;
        case 'i':
        case 'l':
            take_operands(d, 1, *pattern == 'i');
            break;
        case 's':
            take_operands(d, string_length(d->m, d->inst, d->at), false);
            break;
        default:
            take_enumerant(d, *pattern);
        }
    }
}

uint32_t decode_operands(Module *m, Id inst, uint32_t case_words) {
    Decoder d = {.m = m, .inst = inst, .count = operand_count(m, inst)};
    if (opcode(m, inst) == SpvOpSwitch) {
        take_pattern(&d, case_words == 2 ? "ii*lli" : "ii*li");
    } else if (opcode(m, inst) == SpvOpSpecConstantOp) {
        const OpcodeInfo *inner = opcode_info(literal(m, inst, 0));
        take_pattern(&d, "l");
        if (!(inner->traits & TRAIT_PURE))
            unsupported(m, "OpSpecConstantOp has the opcode %u", literal(m, inst, 0));
        take_pattern(&d, inner->pattern);
    } else {
        take_pattern(&d, opcode_info(opcode(m, inst))->pattern);
    }
    if (d.at != d.count)
        malformed(m, "%s has too many operands", opcode_name(m, inst));
    return d.id_mask;
}
