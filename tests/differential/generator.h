/* What the files of the shader generator share. */
#ifndef TESTS_DIFFERENTIAL_GENERATOR_H
#define TESTS_DIFFERENTIAL_GENERATOR_H

#include "shader.h"

#include <stdio.h>

#define MAX_MEMBERS 3
#define MAX_AGGREGATES 16
#define MAX_VARIABLES 256
#define MAX_FUNCTIONS 4
#define MAX_KNOWN 32
#define MAX_LOOP_NESTING 2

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
    char name[40]; /* a form */
} Variable;

typedef struct Function {
    Type result, parameters[MAX_MEMBERS];
    bool written[MAX_MEMBERS]; /* `out` or `inout` */
    unsigned parameter_count;
} Function;

/* A 32-bit integer with values that it will have, so that checks can be aimed at their edges. */
typedef struct Known {
    char name[40];
    bool is_signed;
    uint32_t samples[INVOCATIONS];
} Known;

typedef enum Comparison {
    LESS,
    AT_MOST,
    GREATER,
    AT_LEAST,
    UNEQUAL,
    EQUAL,
    COMPARISON_COUNT
} Comparison;

typedef enum Stage {
    COMPUTE,
    VERTEX,
    FRAGMENT
} Stage;

typedef struct Generator {
    FILE *out;
    uint64_t random_state;
    Recipe recipe;
    Shader *shader;
    Stage stage;
    unsigned numbers_used, push_words_used;
    Kind kinds[4]; /* few enough that variables of a wanted type tend to exist */
    Aggregate aggregates[MAX_AGGREGATES];
    unsigned aggregate_count, common_aggregates; /* the rest are too large for everyday use */
    Type record;                                 /* a struct with the members of the blocks */
    Variable variables[MAX_VARIABLES];           /* those in scope */
    unsigned variable_count, names_used;
    Known known[MAX_KNOWN]; /* those in scope */
    unsigned known_count;
    const char *agreed_index;          /* a name, inside a loop that makes it uniform */
    Function functions[MAX_FUNCTIONS]; /* those that may be called */
    unsigned function_count;
    const Function *current; /* NULL in main */
    int statements_left, calls_left;
    unsigned nesting, loops;
    bool may_continue; /* the innermost loop still ends if it does */
} Generator;

/* uint[4], the type of the buffers' rows. */
#define ROW_TYPE ((Type){0})

static inline Type scalar(Kind kind) {
    return (Type){kind, 1, 0};
}

static inline bool has_topic(const Generator *g, Topic topic) {
    return g->recipe.topics >> topic & 1;
}

/* types.c */
unsigned kind_width(Kind kind);
unsigned below(Generator *g, unsigned limit);
bool one_in(Generator *g, unsigned odds);
bool same_type(Type a, Type b);
Kind random_numeric_kind(Generator *g);
Type random_basic_type(Generator *g);
Type random_type(Generator *g);
Type member_type(const Generator *g, Type aggregate, unsigned index);
Type array_of(Generator *g, Type element, unsigned count);
Type declare_aggregate(Generator *g, Aggregate aggregate);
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
 *   $d $i an index into an array of blocks, and of images
 * and these for fixed text: $T the type, $I and $U its 32-bit twins, $W the width less one. */
void print_form(Generator *g, Type type, int depth, const char *form);

/* statements.c */
void print_line(Generator *g, Type type, const char *form);
/* The same with printf's conversions, for uint and with short expressions. */
void write_line(Generator *g, const char *pattern, ...) __attribute__((format(printf, 2, 3)));
Variable name_variable(Generator *g, Type type, bool writable);
void add_to_scope(Generator *g, Variable variable);
void declare(Generator *g, const char *qualifier, Type type, const char *value);
/* Mixes a value into the result. Of an aggregate, one random part is enough. */
void observe(Generator *g, const Variable *variable);
void print_block(Generator *g, unsigned statements);
void print_loop_body(Generator *g, unsigned statements, bool may_continue);
/* What follows a function's opening. The variables from `first_observed` on are its own. */
void print_body(Generator *g, unsigned first_observed, unsigned statements);
void print_function(Generator *g, unsigned statements);
void declare_rounding_function(Generator *g);

/* descriptors.c */
void declare_combined_images(Generator *g);
void declare_descriptors(Generator *g);
void print_descriptor_index(Generator *g, bool of_images);
void descriptor_statement(Generator *g);

/* ranges.c */
typedef struct Text {
    char text[160];
} Text;

Text text_of(const char *pattern, ...) __attribute__((format(printf, 1, 2)));
const char *integer_type(bool is_signed);
Text integer_text(bool is_signed, uint32_t value);
/* A uint that the shader reads from a uniform block, so that Hone cannot know it. */
Text run_time_number(Generator *g, uint32_t value);
uint32_t hostile_number(Generator *g);
bool compare(Comparison comparison, bool is_signed, uint32_t a, uint32_t b);
/* One of the ways to spell it. */
Text comparison_text(Generator *g, Comparison comparison, const char *a, const char *b);
void add_known(Generator *g, Known known);
void declare_checked_division(Generator *g);
/* Tests and clamps the newest known integer, or values made from it. */
void print_checks(Generator *g);
void range_statement(Generator *g);

/* loops.c */
/* Prints a for loop up to its brace, with a counter that is too large to run out or with none. */
void open_short_loop(Generator *g, const char *start, const char *condition, const char *step);
void checked_loop(Generator *g);
/* Must be printed where it is sure to be reached. */
void loop_that_needs_its_counter(Generator *g);

/* nests.c */
void declare_nest_helpers(Generator *g);
void loop_nest(Generator *g);

/* zeroing.c */
void zeroed_local_array(Generator *g);
/* Prints a function of this name, which every invocation must call. */
void declare_zeroed_workgroup_array(Generator *g, const char *function);

/* linked.c */
void print_linked_module(Generator *g, unsigned size);

#define PICK(g, array) ((array)[below(g, sizeof(array) / sizeof((array)[0]))])

#endif
