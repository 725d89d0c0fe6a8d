/* The project file, ruletrace.yaml. Its paths are turned into paths from the current folder. */
#ifndef RT_INPUT_PROJECT_H
#define RT_INPUT_PROJECT_H

#include "input/node.h"
#include "model/tolerance.h"

typedef struct {
    const char *path;   /* NULL if there is no project file */
    const char *folder; /* "." then */
    rt_words engine_names, engine_commands;
    rt_words golden, corpus;
    rt_words sources; /* globs, from the project's folder, for the files that hold rules; or none */
    rt_words fail_on_log;
    rt_tolerances tolerances;
    const char *db;
    bool names_db;
    const char *build; /* or NULL */
    bool rebuilds;     /* `build` is run in the work tree too, before its engines start */
} rt_project;

/* Looks in the current folder and each one above. */
RT_MUST_USE bool rt_project_load(rt_reading *in, rt_project *project);
RT_MUST_USE /* Looks in this folder alone. */
    RT_MUST_USE bool
    rt_project_load_from(rt_reading *in, const char *folder, rt_project *project);
bool rt_project_read(rt_reading *in, const rt_yaml *file, rt_project *project);

/* The command of the engine with this name, or NULL. */
const char *rt_project_engine(const rt_project *project, const char *name);

#endif
