/* Finding and reading the project file. */
#include "input/project.h"

#include "os/files.h"
#include "os/system.h"

RT_MUST_USE static bool read_command(rt_reading *in, const rt_node *node, const char *what,
                                     const char **command)
{
    rt_str text = {0};
    if (!rt_node_text(in, node, what, &text))
        return false;
    *command = text.at;
    return !node || (text.len && strlen(text.at) == text.len) ||
           rt_node_fail(node, in->err, "%s is empty, or holds a NUL", what);
}

RT_MUST_USE static bool read_engines(rt_reading *in, const rt_node *map, rt_project *project)
{
    if (rt_node_is_null(map))
        return true;
    if (map->kind != RT_NODE_MAP)
        return rt_node_fail(map, in->err, "engines must be a map from names to commands");
    for (size_t i = 0; i < map->count; i++) {
        rt_str name;
        const char *command;
        if (!rt_node_name(in, map->pairs[i].key, "an engine's name", &name) ||
            !read_command(in, map->pairs[i].value, "an engine's command", &command))
            return false;
        rt_words_add(in->arena, &project->engine_names, name.at);
        rt_words_add(in->arena, &project->engine_commands, command);
    }
    return true;
}

RT_MUST_USE static bool read_paths(rt_reading *in, const rt_node *root, const char *key,
                                   const char *folder, rt_words *paths)
{
    if (!rt_node_names(in, rt_node_get(root, key), key, paths))
        return false;
    for (size_t i = 0; i < paths->count; i++)
        if (strncmp(paths->at[i], "ref:", 4) != 0)
            paths->at[i] = rt_path_join(in->arena, folder, paths->at[i]);
    return true;
}

RT_MUST_USE static bool read_tolerances(rt_reading *in, const rt_node *node, rt_tolerances *all)
{
    rt_words texts = {0};
    if (!rt_node_names(in, node, "a tolerance", &texts))
        return false;
    for (size_t i = 0; i < texts.count; i++)
        if (!rt_tolerances_add(in->arena, all, texts.at[i]))
            return rt_node_fail(node->kind == RT_NODE_LIST ? node->pairs[i].value : node, in->err,
                                "a tolerance is %s", RT_TOLERANCE_FORMS);
    return true;
}

RT_MUST_USE static bool read_rebuild(rt_reading *in, const rt_node *map, bool has_build,
                                     bool *rebuilds)
{
    const rt_node *node = rt_node_get(map, "rebuild");
    return rt_node_bool(in, node, "rebuild", rebuilds) &&
           (!*rebuilds || has_build ||
            rt_node_fail(node, in->err, "rebuild needs a \"build\" command to run"));
}

/* It is checked on every system, so that a slip in it shows on all of them. */
RT_MUST_USE static bool read_windows(rt_reading *in, const rt_node *node, rt_project *project)
{
    rt_project windows = {.rebuilds = project->rebuilds};
    if (rt_node_is_null(node))
        return true;
    if (!rt_node_check_keys(in, node, "windows", "engines build rebuild") ||
        !read_engines(in, rt_node_get(node, "engines"), &windows) ||
        !read_command(in, rt_node_get(node, "build"), "build", &windows.build) ||
        !read_rebuild(in, node, windows.build || project->build, &windows.rebuilds))
        return false;
    for (size_t i = 0; i < windows.engine_names.count; i++)
        if (!rt_project_engine(project, windows.engine_names.at[i]))
            return rt_node_fail(rt_node_get(node, "engines")->pairs[i].key, in->err,
                                "the project has no engine \"%s\" for this to replace",
                                windows.engine_names.at[i]);
    for (size_t i = 0; RT_ON_WINDOWS && i < project->engine_names.count; i++) {
        const char *command = rt_project_engine(&windows, project->engine_names.at[i]);
        project->engine_commands.at[i] = command ? command : project->engine_commands.at[i];
    }
    project->build = RT_ON_WINDOWS && windows.build ? windows.build : project->build;
    project->rebuilds = RT_ON_WINDOWS ? windows.rebuilds : project->rebuilds;
    return true;
}

static rt_project defaults(rt_arena *arena, const char *path)
{
    const char *folder = path ? rt_path_folder(arena, path) : ".";
    return (rt_project){
        .path = path, .folder = folder, .db = rt_path_join(arena, folder, ".ruletrace/traces.db")};
}

bool rt_project_read(rt_reading *in, const rt_yaml *file, rt_project *project)
{
    *project = defaults(in->arena, file->path);
    if (file->document_count == 0)
        return true;
    if (file->document_count > 1)
        return rt_node_fail(file->documents[1], in->err, "a project file has only one document");
    const rt_node *root = file->documents[0];
    rt_str db = {0};
    if (!rt_node_check_keys(in, root, "a project file",
                            "engines golden corpus sources tolerance db build rebuild fail-on-log "
                            "windows $schema") ||
        !read_engines(in, rt_node_get(root, "engines"), project) ||
        !read_paths(in, root, "golden", project->folder, &project->golden) ||
        !read_paths(in, root, "corpus", project->folder, &project->corpus) ||
        !rt_node_names(in, rt_node_get(root, "sources"), "sources", &project->sources) ||
        !rt_node_names(in, rt_node_get(root, "fail-on-log"), "fail-on-log",
                       &project->fail_on_log) ||
        !read_tolerances(in, rt_node_get(root, "tolerance"), &project->tolerances) ||
        !rt_node_name(in, rt_node_get(root, "db"), "db", &db) ||
        !read_command(in, rt_node_get(root, "build"), "build", &project->build) ||
        !read_rebuild(in, root, project->build, &project->rebuilds) ||
        !read_windows(in, rt_node_get(root, "windows"), project))
        return false;
    project->names_db = db.len > 0;
    if (project->names_db)
        project->db = rt_path_join(in->arena, project->folder, db.at);
    return true;
}

bool rt_project_load_from(rt_reading *in, const char *folder, rt_project *project)
{
    static const char *const names[] = {"ruletrace.yaml", "ruletrace.yml", "ruletrace.YAML",
                                        "ruletrace.YML"};
    *project = defaults(in->arena, NULL);
    for (size_t i = 0; i < RT_COUNT(names); i++) {
        const char *path = rt_path_join(in->arena, folder, names[i]);
        if (rt_path_exists(path)) {
            const rt_yaml *file = rt_yaml_load(in->arena, path, in->err);
            if (file && rt_project_read(in, file, project))
                return true;
            *project = (rt_project){0}; /* half a project must never pass for a loaded one */
            return false;
        }
    }
    return true;
}

bool rt_project_load(rt_reading *in, rt_project *project)
{
    for (const char *folder = ".";; folder = rt_path_join(in->arena, folder, "..")) {
        if (!rt_project_load_from(in, folder, project))
            return false;
        const char *real = rt_path_real(in->arena, folder);
        const char *above = rt_path_real(in->arena, rt_path_join(in->arena, folder, ".."));
        if (project->path || !real || !above || strcmp(real, above) == 0)
            return true;
    }
}

const char *rt_project_engine(const rt_project *project, const char *name)
{
    for (size_t i = 0; i < project->engine_names.count; i++)
        if (strcmp(name, project->engine_names.at[i]) == 0)
            return project->engine_commands.at[i];
    return NULL;
}
