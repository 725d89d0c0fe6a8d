/* One walk over both values, in linear time, since the keys of a map are sorted. */
#include "model/changes.h"

#include "model/fields.h"

typedef struct {
    rt_arena *arena;
    rt_buf path;
    rt_field_changes changes;
} walk;

static void visit(walk *self, const rt_value *before, const rt_value *after);

static void visit_maps(walk *self, const rt_value *before, const rt_value *after)
{
    for (size_t i = 0, k = 0; i < before->count || k < after->count;) {
        int order = i == before->count ? 1
                    : k == after->count
                        ? -1
                        : rt_str_compare(before->members[i].key, after->members[k].key);
        size_t len = rt_path_push_key(&self->path,
                                      order <= 0 ? before->members[i].key : after->members[k].key);
        visit(self, order <= 0 ? before->members[i++].value : NULL,
              order >= 0 ? after->members[k++].value : NULL);
        self->path.len = len;
    }
}

static void visit(walk *self, const rt_value *before, const rt_value *after)
{
    if (rt_value_is(before, RT_MAP) && rt_value_is(after, RT_MAP)) {
        visit_maps(self, before, after);
    } else if (rt_value_is(before, RT_LIST) && rt_value_is(after, RT_LIST)) {
        for (size_t i = 0; i < RT_MAX(rt_length(before), rt_length(after)); i++) {
            size_t len = rt_path_push_index(&self->path, i);
            visit(self, rt_item(before, i), rt_item(after, i));
            self->path.len = len;
        }
    } else if (!rt_value_equal(before, after)) {
        *RT_PUSH(self->arena, self->changes.at, self->changes.count) = (rt_field_change){
            rt_str_copy(self->arena, rt_buf_str(&self->path)).at, {before, after}};
    }
}

rt_field_changes rt_value_changes(rt_arena *arena, const rt_value *before, const rt_value *after)
{
    walk self = {.arena = arena};
    visit(&self, before, after);
    rt_buf_free(&self.path);
    return self.changes;
}
