/* Golden cases. Everything lives in the arena that they were read into. */
#ifndef RT_INPUT_GOLDEN_H
#define RT_INPUT_GOLDEN_H

#include "core/array.h"
#include "core/table.h"
#include "input/paths.h"
#include "input/stated_chance.h"
#include "model/expression/expression.h"
#include "model/tolerance.h"

typedef enum { RT_DOCUMENTED, RT_DERIVED, RT_ASSUMED, RT_RECORDED } rt_basis;
extern const char *const rt_basis_names[4];

typedef struct {
    const rt_value *pattern; /* NULL when nothing is expected */
    const rt_node *node;
} rt_expectation;

typedef struct {
    const rt_value *input;
    rt_expectation expect;
    rt_expectation offers; /* from the name of each choice to a pattern for its options */
    const rt_value *pins;  /* from each label to the values of its first rolls, or NULL */
    bool pins_are_all;     /* no other draw is allowed */
    bool rejected;
    rt_str rejection; /* text that the message must contain */
} rt_case_step;

/* An entry of `outcomes`. */
typedef struct {
    const rt_value *pattern;
    bool covers_all_steps;          /* it is for the list of outcomes, and not for the last one */
    const rt_stated_chance *chance; /* or NULL */
} rt_case_outcome;

/* An entry of `chances`. */
typedef struct {
    const rt_expr *that;
    const rt_stated_chance *chance;
} rt_case_chance;

typedef enum { RT_ALWAYS, RT_SOMETIMES, RT_FINALLY, RT_SAVE_AND_LOAD } rt_stated_kind;
extern const char *const rt_stated_kind_names[4];

/* What a corpus states of its games. RULE/save-and-load has only the kind. */
typedef struct {
    rt_stated_kind kind;
    const rt_expr *when, *holds; /* the first may be NULL */
    const rt_node *owner;        /* the document or the entry whose games it is about */
} rt_stated;

typedef struct {
    rt_str rule, id, name; /* the name is RULE/ID; all three are NUL-terminated */
    const rt_node *node;
    rt_basis basis;
    rt_str cite, note, source_title, source_url;
    rt_words editions; /* none means all */

    const rt_stated *stated; /* if it is a property, which has nothing of what follows */

    const rt_value *shared_given, *given; /* the file's, and the case's own */
    rt_case_step *steps;                  /* at least one */
    size_t step_count;
    rt_expectation expect, offers; /* on the last step, for a case with `steps` */
    const rt_expr *holds;          /* at the last step played, or NULL */
    rt_case_outcome *outcomes;
    size_t outcome_count;
    RT_ARRAY(rt_case_chance) chances;
    rt_words state, ignored_draws; /* as the options of `odds` have them */
    rt_tolerances tolerances;      /* its suite's */
    bool has_seed;
    uint64_t seed;
} rt_case;

/* A zeroed suite is empty. */
typedef struct {
    rt_yaml_files files;
    rt_case *cases;
    size_t count, room;
    rt_tolerances tolerances; /* for expected numbers; set before any case is added */
    rt_table by_name;         /* to each case's node */
} rt_suite;

/* Adds a copy of the case, unless its name is taken. */
RT_MUST_USE bool rt_suite_add(rt_reading *in, rt_suite *suite, const rt_case *golden);

/* Reads the keys that a file may set for all its cases, and a case for itself. */
RT_MUST_USE bool rt_case_read_provenance(rt_reading *in, const rt_node *node, rt_case *golden);

/* `golden` comes with what its file says for all cases. */
RT_MUST_USE bool rt_case_read(rt_reading *in, const rt_node *node, rt_case *golden);

/* Adds the cases of one document. */
RT_MUST_USE bool rt_suite_read(rt_reading *in, const rt_node *document, rt_suite *suite);

/* Whether it claims more than `chances`, so that every leaf of its dice must be looked at. */
bool rt_case_is_about_leaves(const rt_case *golden);

/* The case's scenario, with its pins as forced draws, and with text in the arena. */
rt_scenario rt_case_scenario(rt_arena *arena, const rt_case *golden);

#endif
