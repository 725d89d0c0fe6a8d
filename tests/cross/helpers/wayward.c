/* An engine for Windows. The rule "r" misbehaves as `given.does` tells it to. With the argument
 * "new" it deals more damage, and with "linger" it only waits. */
#include <ruletrace/kit.h>

#include <process.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

static int bonus;

static void r(rt_play *play)
{
    const char *does = rt_in_text(rt_given(play), "does", "");
    int64_t hp = rt_in_int(rt_given(play), "hp", 0, 1000, 100);
    if (strcmp(does, "crash") == 0) {
        fputs("last words\n", stderr);
        fflush(stderr);
        RaiseException(EXCEPTION_ACCESS_VIOLATION, 0, 0, NULL);
    }
    if (strcmp(does, "hang") == 0) {
        _spawnlp(_P_NOWAIT, "wayward", "wayward", "linger", NULL);
        Sleep(INFINITE);
    }
    if (strcmp(does, "dawdle") == 0)
        Sleep(20);
    while (rt_next_step(play)) {
        hp -= rt_roll(play, "damage", 1, 6) + (hp > 50 ? bonus : 0);
        rt_out_int(rt_outcome(play), "hp", hp);
        rt_out_text(rt_outcome(play), "does", does);
    }
}

int main(int argc, char **argv)
{
    static const rt_rule rules[] = {{"r", NULL, r}};
    if (argc > 1 && strcmp(argv[1], "linger") == 0) {
        fclose(fopen("lingering", "w"));
        Sleep(INFINITE);
    }
    bonus = argc > 1 && strcmp(argv[1], "new") == 0;
    return rt_serve("wayward", "1", rules, 1);
}
