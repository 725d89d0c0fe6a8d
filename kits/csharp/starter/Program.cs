// A small engine to start from. Make the rule call your game, and give the game these dice.
// The kit's types are named in full, since Godot and Unity have an Input or an Engine too.
using System;

internal static class Program
{
    private static readonly string[] Moves = { "strike", "wait" };

    // Gives an outcome for each step. A rule of one step needs no loop.
    private static void Duel(Ruletrace.Input given, Ruletrace.Play play)
    {
        var hp = given.Get("hp", 10);
        var accuracy = given.Get("accuracy", 75);

        foreach (var step in play.Steps())
        {
            var move = play.Choose("move", Moves); // the step's own, or else a fair pick
            if (move == "strike" && play.Chance("hit", accuracy, 100))
                hp = Math.Max(0, hp - play.Roll("damage", 1, 6));
            play.Outcome(new { hp });
            if (hp == 0) return; // the duel is over
        }
    }

    private static void Main() => new Ruletrace.Engine("my-game", "0.1.0").Add("duel", Duel).Serve();
}
