/* A step's notes and dice. The sides' lines are aligned, and one that both have is written once. */
#include "report/html/page.h"

#include "wording/contrast.h"

#include <assert.h>

/* Each limit holds for the shared lines, and again for the others, so these never crowd those out.
 */
enum { MAX_NOTES = 40, MAX_DRAWS = 60, LINE_WIDTH = 400 };

typedef struct {
    rt_page *page;
    const char *element;
    size_t room[2]; /* for lines that differ, and for shared ones */
    size_t left_out;
} line_list;

/* Either line may be NULL. If neither is, the second has taken the place of the first. */
static void write_pair(line_list *list, const rt_str *old, const rt_str *new, bool is_shared)
{
    rt_page *page = list->page;
    assert(old || new);
    if (list->room[is_shared] == 0) {
        list->left_out++;
        return;
    }
    list->room[is_shared]--;
    rt_contrast lines =
        rt_contrast_texts(page->arena, *(old ? old : new), *(new ? new : old), LINE_WIDTH);
    if (is_shared) {
        rt_page_put(page, "<%s>%t", list->element, lines.first);
        return;
    }
    if (old) {
        rt_page_put(page, "<%s class=old>old: ", list->element);
        rt_page_marked(page, lines.first, lines.second);
    }
    if (new) {
        rt_page_put(page, "<%s class=new>new: ", list->element);
        rt_page_marked(page, lines.second, lines.first);
    }
}

static size_t count_unshared(const bool *is_shared, size_t at, size_t count)
{
    size_t end = at;
    while (end < count && end - at < MAX_NOTES && !is_shared[end])
        end++;
    return end - at;
}

static bool start_alike(rt_str a, rt_str b)
{
    size_t half = RT_MIN(a.len, b.len) / 2;
    return rt_str_equal((rt_str){a.at, half}, (rt_str){b.at, half});
}

/* Where one side has more lines than the other, only those that start alike are a pair. */
static void write_lines(rt_page *page, const char *element, size_t most, const rt_value *old,
                        const rt_value *new)
{
    line_list list = {page, element, {most, most}, 0};
    const rt_texts a = rt_texts_of(page->arena, old), b = rt_texts_of(page->arena, new);
    const rt_alignment alignment = rt_align(page->arena, a, b);
    for (size_t i = 0, k = 0; i < a.count || k < b.count;) {
        size_t removed = count_unshared(alignment.is_shared[0], i, a.count);
        size_t added = count_unshared(alignment.is_shared[1], k, b.count);
        bool is_pair = removed == added || (removed && added && start_alike(a.at[i], b.at[k]));
        write_pair(&list, is_pair || removed > added ? &a.at[i++] : NULL,
                   is_pair || added > removed ? &b.at[k++] : NULL, !removed && !added);
    }
    if (list.left_out)
        rt_page_put(page, "<%s>and %d more", element, (int64_t)list.left_out);
}

/* A side that has ended is told of elsewhere, so the other's lines are not marked as added. */
static size_t shown_side(const rt_game_picture *game, size_t side, size_t step)
{
    size_t last = game->side_count - 1;
    side = RT_MIN(side, last);
    return step > rt_length(game->sides[side].outcomes) ? last - side : side;
}

void rt_page_step_lines(rt_page *page, const rt_game_picture *game, size_t step)
{
    const rt_game_side *old = &game->sides[shown_side(game, 0, step)],
                       *new = &game->sides[shown_side(game, 1, step)];
    int64_t columns = (int64_t)game->side_count + 1;
    if (rt_length(rt_item(old->notes, step)) || rt_length(rt_item(new->notes, step))) {
        rt_page_put(page, "<tr class=notes><td colspan=%d>", columns);
        write_lines(page, "p", MAX_NOTES, rt_item(old->notes, step), rt_item(new->notes, step));
    }
    if (rt_length(rt_item(old->draws, step)) || rt_length(rt_item(new->draws, step))) {
        rt_page_put(page, "<tr class=dice><td colspan=%d><ul>", columns);
        write_lines(page, "li", MAX_DRAWS, rt_item(old->draws, step), rt_item(new->draws, step));
        rt_page_put(page, "</ul>");
    } else if (game->draws && step < rt_length(game->inputs) && game->draws[step]) {
        rt_page_put(page, "<tr class=notes><td colspan=%d><p>forced: %t", columns,
                    game->draws[step]);
    }
}
