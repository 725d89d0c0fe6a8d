/* A clause on the input is made false by copying that field from the donor. An outcome cannot be
 * set, so for a clause on one we edit what it probably came from: the fields of `given` that have
 * its name or its value. Failing that, any field that the donor has otherwise, or the earlier
 * steps.
 */
#include "search/explain/mutate.h"

#include "core/dice.h"
#include "core/lookup.h"

/* The place that the path names, as far as its first list that is not bound; or NULL. */
static const rt_value **place_of(const rt_value **place, const rt_feature_path *path,
                                 const rt_point *point)
{
    for (size_t depth = 0; place && depth < path->count; depth++) {
        const rt_feature_part *part = &path->at[depth], *item = &point->field.at[depth];
        if (part->kind != RT_BY_KEY && !part->is_bound)
            break;
        rt_member *member =
            (rt_member *)rt_map_find(*place, part->kind == RT_BY_KEY ? part->key : item->key);
        place = part->kind != RT_BY_ITEM       ? (member ? &member->value : NULL)
                : rt_item(*place, item->index) ? &(*place)->items[item->index]
                                               : NULL;
    }
    return place;
}

/* Adds the donor's field to a map that lacks it, or takes out one that the donor lacks. */
static bool copy_presence(const rt_mutation *self, const rt_feature *feature, const rt_value *root,
                          const rt_value *theirs, rt_arena *arena)
{
    rt_feature_path path = feature->paths[self->member->player];
    size_t keys = 0;
    while (keys < path.count && (path.at[keys].kind == RT_BY_KEY || path.at[keys].is_bound))
        keys++;
    path.count = keys - 1;
    const rt_value **owner =
        keys && path.at[keys - 1].kind == RT_BY_KEY ? place_of(&root, &path, self->member) : NULL;
    if (!owner || (*owner)->type != RT_MAP)
        return false;
    rt_value *map = (rt_value *)*owner;
    rt_member *member = (rt_member *)rt_map_find(map, path.at[keys - 1].key);
    if (theirs)
        rt_map_put(arena, map, path.at[keys - 1].key, theirs);
    else if (member)
        memmove(member, member + 1,
                (size_t)(map->members + --map->count - member) * sizeof *member);
    return theirs || member;
}

static bool copy_from_donor(const rt_mutation *self, const rt_feature *feature,
                            const rt_value *root, rt_arena *arena)
{
    const rt_value *theirs = self->donor->scope.sources[feature->source];
    const rt_value **from =
        theirs ? place_of(&theirs, &feature->paths[self->donor->player], self->donor) : NULL;
    const rt_value **to = place_of(&root, &feature->paths[self->member->player], self->member);
    if (!from || !to)
        return copy_presence(self, feature, root, from ? *from : NULL, arena);
    if (to == &root || rt_value_equal(*from, *to))
        return false;
    *to = *from;
    return true;
}

typedef struct {
    rt_str key; /* that a value must stand under, unless it is empty */
    const rt_value *old, *new;
} replacement;

static size_t replace_all(const rt_value **place, rt_str key, const replacement *edit)
{
    const rt_value *value = *place;
    size_t count = 0;
    for (size_t i = 0; value->type >= RT_LIST && i < value->count; i++)
        count += value->type == RT_LIST
                     ? replace_all(&value->items[i], key, edit)
                     : replace_all(&value->members[i].value, value->members[i].key, edit);
    if (!rt_value_equal(value, edit->old) || (edit->key.len && !rt_str_equal(key, edit->key)))
        return count;
    *place = edit->new;
    return 1;
}

static bool replace_source(const rt_mutation *self, const rt_feature *feature,
                           const rt_value *given, rt_arena *arena)
{
    rt_feature_values ours, theirs;
    rt_feature_read(self->focus, feature, self->member, true, &ours);
    rt_feature_read(self->focus, feature, self->donor, true, &theirs);
    if (ours.count == 0 || theirs.count == 0 || feature->is_length)
        return false;
    const rt_feature_path *path = &feature->paths[self->member->player];
    const rt_value *old =
        self->clause->relation == RT_IS && (feature->repeats || feature->spans_step)
            ? self->clause->constants
            : ours.at;
    replacement edit = {path->at[path->count - 1].key, old, rt_value_copy(arena, theirs.at)};
    if (rt_value_equal(edit.old, edit.new))
        return false;
    if (edit.key.len && replace_all(&given, (rt_str){0}, &edit))
        return true;
    edit.key = (rt_str){0};
    return old->type == RT_TEXT && replace_all(&given, (rt_str){0}, &edit);
}

typedef struct {
    uint64_t lot;
    size_t seen;
    const rt_value **place, *value;
} crossing;

/* Picks evenly among the places where the two differ. */
static void pick_difference(crossing *pick, const rt_value **place, const rt_value *theirs)
{
    const rt_value *ours = *place;
    if (!theirs || rt_value_equal(ours, theirs))
        return;
    bool goes_in =
        ours->type >= RT_LIST && ours->type == theirs->type && ours->count == theirs->count;
    for (size_t i = 0; goes_in && i < ours->count; i++) {
        if (ours->type == RT_LIST)
            pick_difference(pick, &ours->items[i], theirs->items[i]);
        else
            pick_difference(pick, &ours->members[i].value,
                            rt_map_get(theirs, ours->members[i].key));
    }
    if (goes_in)
        return;
    pick->seen++;
    if (rt_dice_scale(rt_dice_mix(pick->lot + pick->seen), pick->seen) == 0) {
        pick->place = place;
        pick->value = theirs;
    }
}

static bool cross_given(const rt_mutation *self, const rt_value **given)
{
    crossing pick = {.lot = self->lot};
    pick_difference(&pick, given, self->donor->scope.sources[RT_IN_GIVEN]);
    if (pick.place)
        *pick.place = pick.value;
    return pick.place != NULL;
}

static bool drop_first_steps(const rt_mutation *self, rt_script *script)
{
    size_t count = script->steps.count;
    if (count < 2)
        return false;
    *script = rt_script_part(script, 1 + rt_dice_scale(rt_dice_mix(self->lot), count - 1), count);
    return true;
}

bool rt_mutate(const rt_mutation *self, rt_script *script)
{
    rt_arena *arena = script->arena;
    const rt_clause *clause = self->clause;
    const rt_feature *feature =
        clause->relation >= RT_EQUALS_OTHER && self->lot & 1 ? &clause->other : &clause->feature;
    if (feature->is_step)
        return drop_first_steps(self, script);
    const rt_value *given = rt_json_parse(arena, script->start.given);
    const rt_value **input = &script->steps.at[script->steps.count - 1].input;
    bool is_edited;
    if (feature->source == RT_IN_INPUT) {
        *input = rt_value_copy(arena, self->member->scope.sources[RT_IN_INPUT]);
        is_edited = copy_from_donor(self, feature, *input, arena);
    } else if (feature->source == RT_IN_GIVEN) {
        is_edited = copy_from_donor(self, feature, given, arena);
    } else {
        is_edited = replace_source(self, feature, given, arena) ||
                    (self->lot & 2 && cross_given(self, &given));
        if (!is_edited && drop_first_steps(self, script))
            return true;
        is_edited = is_edited || cross_given(self, &given);
    }
    script->start.given = rt_value_json(arena, given);
    return is_edited;
}
