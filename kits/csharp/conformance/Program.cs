// The engine of the conformance suite. docs/new-kit.md says what it must do.
using System;
using System.Collections.Generic;
using System.Globalization;
using Ruletrace;

internal static class Program
{
    private static double[] Decimals(Input call) => call.GetList<double>("weights").ToArray();

    private static object Choose(string name, Input call, Play play, List<object> results)
    {
        var listed = call.GetList<object>("value");
        if (call.ContainsKey("weights"))
        {
            if (call.ContainsKey("bot")) throw new ArgumentException(name + ": no call takes both");
            return play.Choose(name, listed, Decimals(call));
        }
        if (!call.ContainsKey("bot")) return play.Choose(name, listed);
        return play.Choose(name, listed, options =>
        {
            PerformAll(call.GetList<Input>("bot"), play, results);
            var index = call.Get("index", 0);
            return index < options.Count ? options[index] : "no option";
        });
    }

    private static object Pool(string name, Input call, Play play, List<object> results)
    {
        Func<object, object> echo = value =>
        {
            PerformAll(call.GetList<Input>("calls"), play, results);
            return value;
        };
        return call.TryGetValue("value", out var argument)
            ? play.Pool(name, echo, argument) : play.Pool(name, () => echo(null));
    }

    private static List<int> Add(List<int> items, int item)
    {
        items.Add(item);
        return items;
    }

    private static int Sum(Play play, string name, int count, int faces) => play.Pool(
        name, (n, hi) => n == 0 ? 0 : play.Roll(name, 1, hi) + Sum(play, name, n - 1, hi),
        count, faces);

    private static void Try(Input call, Play play, List<object> results)
    {
        try
        {
            PerformAll(call.GetList<Input>("calls"), play, results);
        }
        catch (InvalidOperationException)
        {
            // and the game goes on
        }
    }

    private static void PerformAll(List<Input> calls, Play play, List<object> results) =>
        calls.ForEach(call => results.Add(Perform(call, play, results)));

    private static object Perform(Input call, Play play, List<object> results)
    {
        var text = call.Get("text", "");
        switch (call.Get("call", ""))
        {
            case "roll": return play.Roll(text, call.Get("lo", 0L), call.Get("hi", 0L));
            case "chance": return play.Chance(text, call.Get("n", 0L), call.Get("d", 0L));
            case "pick": return play.Pick(text, call.GetList<long>("weights").ToArray());
            case "pick-decimal": return play.Pick(text, Decimals(call));
            case "choose": return Choose(text, call, play, results);
            case "pool": return Pool(text, call, play, results);
            case "pool-list": return Add(play.Pool(text, it => Add(it, 1), new List<int>()), 2);
            case "pool-sum": return Sum(play, text, call.Get("n", 0), call.Get("hi", 0));
            case "pool-nan":
                if (call.Get("n", 0) == 1) play.Pool(text, double.IsNaN, double.NaN);
                else play.Pool(text, () => double.NaN);
                return null;
            case "pool-outcome": return play.Pool(text, () => { play.Outcome(call); return 0; });
            case "try": Try(call, play, results); return null;
            case "echo": return call["value"];
            case "seed": return play.Seed.ToString("x16", CultureInfo.InvariantCulture);
            case "nan": return double.NaN;
            case "note": play.Note(text); return null;
            case "print": Console.Write(text); return null;
            case "reject": throw new RejectException(text);
            case "fail": throw new InvalidOperationException(text);
            default: throw new InvalidOperationException(text + "."); // or Mono joins the two
        }
    }

    private static void Script(Input given, Play play)
    {
        var played = given.Get("played", 0);
        play.State(() => new { played });
        PerformAll(given.GetList<Input>("calls"), play, new List<object>());
        foreach (var step in play.Steps())
        {
            played++;
            var results = new List<object>();
            PerformAll(step.GetList<Input>("calls"), play, results);
            if (!step.Get("silent", false)) play.Outcome(new { results });
            if (step.Get("last", false)) return;
        }
    }

    private static object[] Swing(ScenarioRandom random) =>
        new object[] { random.Next(3, 9), random.Next(4), random.NextDouble() };

    private static void Main()
    {
        var random = new ScenarioRandom("swing");
        var ownDice = Environment.GetEnvironmentVariable("OWN_DICE") != null;
        new Engine("conformance", "1.0") { OwnDice = ownDice }
            .Add("once@2e", (given, play) => play.Outcome(new { x = play.Roll("d", 1, 6) }))
            .Add("script", Script)
            .Add("bots", Script)
            .Add("pools", Script)
            .Add("exceptions", Script)
            .Add("stand-in", (given, play) => play.Outcome(new { x = Swing(random) }))
            .Serve();
    }
}
