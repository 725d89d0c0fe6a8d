/* A game for the benchmark of large states: 60 units, all of which are in each outcome. The given
 * `shape` says what a step does to them. The argument "new" makes each blow one harder. */
#include <ruletrace/kit.h>

#include <string.h>

enum { UNITS = 60, MOST_UNITS = 2 * UNITS, BOARD = 64 };

typedef enum {
    ONE,    /* one unit is hit */
    FLOATS, /* it also moves, and places are real numbers */
    TEXTS,  /* it also gets a status, of any length */
    ROSTER, /* a unit may also join or leave, anywhere in the list */
    ALL,    /* every unit moves */
} shape;

typedef struct {
    int64_t id, hp, x, y, status;
} unit;

static int64_t extra_damage;

static void write_unit(rt_out *out, const unit *self, shape kind)
{
    static const char *const statuses[] = {"ok", "poisoned", "asleep under a spell", "épuisé"};
    rt_out_int(out, "id", self->id);
    rt_out_int(out, "hp", self->hp);
    if (kind == FLOATS) {
        rt_out_real(out, "x", (double)self->x / 7);
        rt_out_real(out, "y", (double)self->y / 7);
    } else {
        rt_out_int(out, "x", self->x);
        rt_out_int(out, "y", self->y);
    }
    if (kind == TEXTS)
        rt_out_text(out, "status", statuses[self->status]);
}

static void play_army(rt_play *play)
{
    static const char *const shapes[] = {"one", "floats", "texts", "roster", "all", NULL};
    shape kind = (shape)rt_in_word(rt_given(play), "shape", shapes, ONE);
    int64_t hp = rt_in_int(rt_given(play), "hp", 1, 1000, 100), count = UNITS, turn = 0;
    unit units[MOST_UNITS];
    for (int64_t i = 0; i < count; i++)
        units[i] = (unit){i, hp, i * 7 % BOARD, i * 13 % BOARD, 0};
    while (rt_next_step(play)) {
        unit *target = &units[rt_roll(play, "target", 0, count - 1)];
        int64_t damage = rt_roll(play, "damage", 1, 6) + extra_damage;
        size_t bytes_after = (size_t)(units + count - target - 1) * sizeof *target;
        target->hp = target->hp > damage ? target->hp - damage : 0;
        target->status = damage % 4;
        target->x += kind == FLOATS ? damage : 0;
        if (kind == ROSTER && damage == 2 && count > 1) {
            memmove(target, target + 1, bytes_after);
            count--;
        } else if (kind == ROSTER && damage == 3 && count < MOST_UNITS) {
            memmove(target + 1, target, bytes_after + sizeof *target);
            *target = (unit){UNITS + turn, hp, turn % BOARD, 0, 0};
            count++;
        }
        for (int64_t i = 0; kind == ALL && i < count; i++) {
            units[i].x = (units[i].x * 5 + damage + i) % 1000;
            units[i].y = (units[i].y * 3 + units[i].x) % 1000;
        }
        rt_out_int(rt_outcome(play), "turn", ++turn);
        rt_out *list = rt_out_list(rt_outcome(play), "units");
        for (int64_t i = 0; i < count; i++)
            write_unit(rt_out_map(list, NULL), &units[i], kind);
    }
}

int main(int argc, char **argv)
{
    static const rt_rule rules[] = {{"army", NULL, play_army}};
    extra_damage = argc > 1 && strcmp(argv[1], "new") == 0;
    return rt_serve("army", NULL, rules, 1);
}
