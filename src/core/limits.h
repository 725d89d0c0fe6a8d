/* Every limit that a file, an option or a game can reach. Reaching one is never silent.
 * docs/limits.md lists the same, and each has a test that fails if the limit is raised.
 *
 * How much a search tries (run/budget.h), and how much of a result is drawn, are not limits. */
#ifndef RT_CORE_LIMITS_H
#define RT_CORE_LIMITS_H

enum {
    RT_MAX_FILE_BYTES = 32 << 20,       /* one YAML file */
    RT_MAX_DEPTH = 64,                  /* nesting in a YAML file, a given, a step or an outcome */
    RT_MAX_JSON_DEPTH = 80,             /* the above, with room for the message around it */
    RT_MAX_ALIAS_BYTES = 32 << 20,      /* what the aliases of one file may expand to */
    RT_MAX_SCENARIO_BYTES = 16 << 20,   /* given and steps, as canonical text */
    RT_MAX_STEPS = 100000,              /* in one scenario */
    RT_MAX_DRAWS = 2000000,             /* in one scenario */
    RT_MAX_LABEL_BYTES = 1024,          /* a draw's label */
    RT_MAX_REPLY_BYTES = 64 << 20,      /* one message from an engine */
    RT_MAX_OUTPUT_BYTES = 8 << 20,      /* what a plain program prints for one scenario */
    RT_MAX_LINE_BYTES = 128 << 20,      /* one line of an import */
    RT_MAX_LOG_BYTES = 4096,            /* the end of a log that is kept */
    RT_MAX_MESSAGE_BYTES = 16 << 10,    /* the start of a rejection or an error that is kept */
    RT_MAX_TITLE_ROWS = 100,            /* above the header of a table */
    RT_MAX_CHANCE_EXPONENT = 999,       /* of a chance that is written as 1e-9 */
    RT_MAX_NAME_BYTES = 200,            /* a run's name */
    RT_MAX_SECONDS = 1000000,           /* in an option */
    RT_MAX_SCENARIOS = 2000000000,      /* in one corpus or run */
    RT_MAX_LIST_ITEMS = 100000,         /* in one generated list */
    RT_MAX_EXPRESSION_BYTES = 4096,     /* one expression */
    RT_MAX_EXPRESSION_DEPTH = 32,       /* brackets, calls, signs and `not`, one in another */
    RT_MAX_EXPRESSION_ITEMS = 10000000, /* that it may go through in one step */
    RT_MAX_COVERAGE_BYTES = 16 << 20,   /* the options and labels that coverage keeps of a rule */
    RT_MAX_ARCHIVE_BYTES = 32 << 20,    /* the situations that exploring keeps of an entry */
    RT_MAX_COVERING_GAMES = 200,        /* that record --explore adds for an entry */
    RT_MAX_SWEEP_POINTS = 40000,        /* of `odds --by` */
    RT_MAX_RECHECKS = 1000,             /* of one case */
    RT_MAX_UPDATED_OUTCOMES = 64,       /* that --update writes for a case */
    RT_MAX_SHOWN_ENTRIES = 1000,        /* of a run, which may have one for each real game */
    RT_MAX_GROUPS = 250,                /* of differences; a group's id is one byte */
    RT_MAX_GROUP_FIELDS = 64,           /* the fields, or labels of draws, that tell groups apart */
    RT_MAX_GROUP_OPTIONS = 1000,        /* gained or lost, that one group lists */
    RT_MAX_SHRUNK_GROUPS = 40,          /* whose examples are confirmed and shrunk */
    RT_MAX_EXPLAINED_GROUPS = 12,       /* that get a condition */
    RT_MAX_PLAYERS = 8,                 /* in one group, whose condition has a term for each */
    RT_MAX_CONDITION_DEPTH = 8,         /* of a field that a condition reads */
    RT_MAX_CONDITION_ITEMS = 64,        /* of a list that a condition reads */
    RT_MAX_CAUSES = 8,                  /* the changes that one group is put down to */
    RT_MAX_SOURCE_LINES = 1000000,      /* in one file of the game's */
    RT_MAX_JOBS = 256,                  /* processes of one engine */
    RT_MAX_FAULTS = 100, /* restarts of an engine in one search; a time-out counts a third */
    RT_MAX_TIMEOUTS_IN_A_ROW = 50, /* then the engine is given up */
    RT_MAX_TIMEOUTS_AT_FIRST = 6,  /* the same, for one that has never replied */
};

#define RT_MAX_MEASURE 1e50 /* in size, for one game; its fourth power must fit a double */

#endif
