/* Random compute shaders in GLSL whose result is fully defined.
 *
 * Every variable is initialized, index in range, shift count below the width, divisor positive and
 * loop bounded. Floats stay multiples of 1/16 within 128, where sums and products are exact, so
 * fusing them changes nothing. Arithmetic that rounds is `precise`, and is observed at once. */
#ifndef TESTS_DIFFERENTIAL_GENERATOR_H
#define TESTS_DIFFERENTIAL_GENERATOR_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Specialization constant i has the scalar kind i, or is absent. PUSH_WORDS words are pushed. */
typedef enum Kind {
    BOOL,
    FLOAT,
    INT8,
    UINT8,
    INT16,
    UINT16,
    INT32,
    UINT32,
    INT64,
    UINT64,
    KIND_COUNT
} Kind;

#define PUSH_WORDS 4

typedef struct Shader {
    char *source; /* the caller frees it */
    uint64_t spec_values[KIND_COUNT];
    uint32_t given_spec_values; /* bit i: the pipeline sets constant i */
    uint32_t push_words[PUSH_WORDS];
} Shader;

/* `size` is roughly the number of statements. Float arithmetic is exact or `precise`, unless
 * `rounds_freely`: then a driver's own reassociation shows in the result. */
Shader generate_shader(uint64_t seed, unsigned size, bool rounds_freely);

unsigned kind_width(Kind kind);

/* The rest is shared by the generator's own files. */

#define MAX_MEMBERS 3
#define MAX_AGGREGATES 4
#define MAX_VARIABLES 256
#define MAX_FUNCTIONS 4

/* A scalar or vector if `lanes` is not 0; otherwise Generator.aggregates[aggregate]. */
typedef struct Type {
    Kind kind;
    unsigned lanes, aggregate;
} Type;

typedef struct Aggregate {
    bool is_array; /* of members[0] */
    unsigned count;
    Type members[MAX_MEMBERS];
} Aggregate;

typedef struct Variable {
    Type type;
    bool writable;
    char name[24];
} Variable;

typedef struct Function {
    Type result, parameters[MAX_MEMBERS];
    bool written[MAX_MEMBERS]; /* `out` or `inout` */
    unsigned parameter_count;
} Function;

typedef struct Generator {
    FILE *out;
    uint64_t random_state;
    bool rounds_freely;
    Kind kinds[4]; /* few enough that variables of a wanted type tend to exist */
    Aggregate aggregates[MAX_AGGREGATES];
    unsigned aggregate_count;
    Variable variables[MAX_VARIABLES]; /* those in scope */
    unsigned variable_count, names_used;
    Function functions[MAX_FUNCTIONS]; /* those that may be called */
    unsigned function_count;
    const Function *current; /* NULL in main */
    int statements_left, calls_left;
    unsigned nesting, loops;
} Generator;

/* uint[4], the type of the buffers' rows. */
#define ROW_TYPE ((Type){0})

static inline Type scalar(Kind kind) {
    return (Type){kind, 1, 0};
}

/* types.c */
unsigned below(Generator *g, unsigned limit);
bool one_in(Generator *g, unsigned odds);
bool same_type(Type a, Type b);
Kind random_numeric_kind(Generator *g);
Type random_basic_type(Generator *g);
Type random_type(Generator *g);
Type member_type(const Generator *g, Type aggregate, unsigned index);
void choose_types(Generator *g);
void print_type(Generator *g, Type type);
uint64_t random_bits(Generator *g, Kind kind);
void print_constant(Generator *g, Type type);

/* expressions.c */
bool has_place(const Generator *g, Type type, bool writable);
/* Prints nothing and returns false if no function can be called. `result` may be NULL for any. */
bool print_call(Generator *g, const Type *result, int depth);

/* Prints `form`, in which these stand for something random that fits `type`:
 *   $e an expression   $x $y $z one that repeats   $k a constant   $p a writable place
 *   $b a bool          $u a uint                   $s a scalar     $o a value of another kind
 *   $v a 4-vector      $w a swizzle of it          $c a shift count
 * and these for fixed text: $T the type, $I and $U its 32-bit twins, $W the width less one. */
void print_form(Generator *g, Type type, int depth, const char *form);

#define PICK(g, array) ((array)[below(g, sizeof(array) / sizeof((array)[0]))])

#endif
