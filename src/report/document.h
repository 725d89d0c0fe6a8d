/* What a command has to say of its result, in no format. The command builds it in results/, and
 * each renderer in formats.h draws all of it, so a line that is added once shows everywhere.
 *
 * It is built for one medium, so that a screen does not pay for a million cases. A builder may ask
 * for the medium only to choose how much of a long list to give, and to add pictures. Whatever
 * bears on the verdict is given to all.
 *
 * It lives in its arena, and borrows from the result. Any of its text may be a user's. */
#ifndef RT_REPORT_DOCUMENT_H
#define RT_REPORT_DOCUMENT_H

#include "core/table.h"
#include "report/pictures.h"
#include "wording/format.h"

typedef enum {
    RT_PLAIN,
    RT_BOLD,
    RT_FAINT,
    RT_GOOD,
    RT_BAD,
    RT_WARN,
    RT_CODE,
    RT_FAINT_CODE,
    RT_COMMAND,  /* for a shell, so a page offers to copy it */
    RT_OLD_CODE, /* code, from one side of a comparison */
    RT_NEW_CODE
} rt_style;

/* A part of a line, or a cell of a table. */
typedef struct {
    rt_str text;
    rt_style style;
    bool has_bar;
    double share; /* of a full bar */
} rt_span;

typedef struct {
    const char *file;
    int64_t line, last_line; /* the second is 0 for a single line */
    bool is_from_top;        /* the file is named from the top of its repository */
} rt_place;

typedef enum {
    RT_FINDING_NOTICE, /* it is no test and fails nothing, but its places are annotated */
    RT_FINDING_PASSED,
    RT_FINDING_SKIPPED,
    RT_FINDING_FAILED,
    RT_FINDING_ERROR
} rt_finding_kind;

/* What makes a section a test for CI, and an item for the page's filter. Its details are the
 * section's children. */
typedef struct {
    rt_finding_kind kind;
    bool is_unlisted;          /* it is routine, or told elsewhere, so only CI has it by name */
    bool is_figure;            /* CI gets its details even if it passes */
    bool is_headed_by_summary; /* where that says more than its name and place would */
    bool opens_with_summary;   /* its details would not make sense without it */
    const char *suite;         /* NULL for the command's own. Those of a suite stand together */
    rt_str name, summary;
    RT_ARRAY(rt_place) places; /* the main one first */
} rt_finding;

typedef enum {
    RT_SECTION, /* a line of spans, if it has any, with its children indented below it */
    RT_ROW,     /* a label, with its children beside it */
    RT_TABLE,   /* cells row by row, with its children below it */
    RT_LINES,   /* one span, which may have line breaks */
    RT_LOG,     /* the same from an engine, of which the end matters most */
    RT_WRAPPED, /* one span, which may be broken after its commas */
    RT_GAP,     /* a blank line */
    RT_CASES,   /* findings that text lists with the failures first, and a page as a matrix */
    RT_GAME,
    RT_PLOT, /* these two are only drawn on a page; a plot has its children below it */
    RT_STRIP
} rt_block_kind;

typedef struct {
    const char *name;      /* its class on a page */
    const char *alignment; /* for each column l or r, or b for bars alone */
    bool is_headless;      /* otherwise its first row is the heading */
    bool has_items;        /* the page's filter chooses among its rows that are not indented */
} rt_table_layout;

typedef struct rt_doc rt_doc;

typedef struct rt_block {
    rt_doc *doc;
    rt_block_kind kind;
    unsigned indent; /* of its children, in columns of text */
    RT_ARRAY(rt_span) spans;
    struct rt_block *first, *last, *next;
    rt_finding *finding; /* or NULL */
    union {
        const rt_table_layout *layout;
        const rt_matrix_cell *cell; /* of a child of RT_CASES, on a page */
        const rt_game_picture *game;
        const rt_plot *plot;
        const rt_strip *strip;
    };
} rt_block;

#define RT_EACH_CHILD(child, parent) \
    for (const rt_block *(child) = (parent)->first; (child); (child) = (child)->next)

typedef enum {
    RT_SCREEN,
    RT_CI, /* it has every finding, each with all its details */
    RT_PAGE
} rt_medium;

/* A screen is read from its end, so it has the body, the remarks and the verdict in that order.
 * The other formats have them the other way round. */
struct rt_doc {
    rt_arena *arena;
    const rt_result *result;
    double seconds; /* that the command took */
    rt_medium medium;
    bool is_verbose; /* no list is cut short */

    const char *title;
    const char *sides[2];  /* that were compared, or NULL */
    bool opens_with_sides; /* even on a screen */
    rt_block *body;
    rt_block *remarks;             /* all that qualifies the verdict */
    const char *verdict, *summary; /* either may be NULL */

    RT_ARRAY(const rt_block *) findings; /* for CI; no two have the same name */
    rt_table names;
    const rt_block *cases; /* the block of that kind, or NULL */
    const rt_doc *next;    /* on a page of stored results, each command's newest first; or NULL */
};

rt_doc *rt_doc_new(rt_arena *arena, const rt_result *result, rt_medium medium);

/* How many of `count` items to give. CI gets as many as a screen. */
size_t rt_doc_fit(const rt_doc *doc, size_t count, size_t on_screen, size_t on_page);

/* These add a child to `parent`, and return it. */
rt_block *rt_doc_add(rt_block *parent, rt_block_kind kind, unsigned indent);
#define rt_doc_line(parent, ...) rt_doc_put(rt_doc_add(parent, RT_SECTION, 2), __VA_ARGS__)
rt_block *rt_doc_row(rt_block *parent, unsigned width, const char *label);
rt_block *rt_doc_table(rt_block *parent, rt_table_layout layout);

/* These add nothing if there is nothing to say. */
void rt_doc_lines(rt_block *parent, rt_style style, rt_str lines);
void rt_doc_log(rt_block *parent, rt_str log);
void rt_doc_more(rt_block *parent, size_t left_out);

#define rt_doc_gap(parent) rt_doc_add(parent, RT_GAP, 0)
void rt_doc_wrapped(rt_block *parent, const char *text);
void rt_doc_value(rt_block *parent, const rt_value *value);
bool rt_doc_value_fits(const rt_doc *doc, const rt_value *value); /* or else it is cut short */

/* These add spans to a line, or cells to a table. */
void rt_doc_str(rt_block *block, rt_style style, rt_str text);
rt_block *rt_doc_put(rt_block *block, rt_style style, const char *format, ...) RT_PRINTF(3, 4);
void rt_doc_bar(rt_block *block, rt_style style, const char *text, double share);
void rt_doc_cells(rt_block *table, const char *const *texts);
#define RT_DOC_CELLS(table, ...) rt_doc_cells(table, (const char *const[]){__VA_ARGS__, NULL})

/* The first line of the message ends the section's line. The rest and the log go below it. */
void rt_doc_explain(rt_block *section, rt_style style, rt_str message, rt_str log);

void rt_doc_finding(rt_block *section, rt_finding finding);
/* Gives the section's finding one more place, unless the file is NULL. */
void rt_doc_place(rt_block *section, rt_place place);
bool rt_block_fails(const rt_block *block);
bool rt_block_is_listed(const rt_block *block);

/* These add to the remarks. */
void rt_doc_problems(rt_doc *doc, rt_problems problems);
void rt_doc_notes(rt_doc *doc, rt_words notes);

/* Ends with the result's notes and its verdict, which is "ok" or else the word `failure`. */
void rt_doc_conclude(rt_doc *doc, const char *failure, const char *summary);

#endif
