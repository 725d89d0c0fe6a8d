// The ruletrace engine kit for C# 7 and .NET Standard 2.0: makes a program speak ruletrace's
// protocol. A rule is one method, called once for each scenario. It gives an outcome for each step:
//
//     static void Duel(Ruletrace.Input given, Ruletrace.Play play)
//     {
//         var hp = given.Get("hp", 10);
//         foreach (var step in play.Steps())
//         {
//             hp -= play.Roll("damage", 1, 6);
//             play.Outcome(new { hp });
//             if (hp <= 0) return; // the game is over
//         }
//     }
//
//     new Ruletrace.Engine("my-game", "0.1.0").Add("duel", Duel).Serve();
//
// A value is null, a bool, a number, text, an enum member, a list, an array, a dictionary with text
// keys, or an anonymous object. Integers arrive as long, and other numbers as double. Call the kit
// from one thread.

namespace Ruletrace
{
    // In here, these come before the game's own types and global usings, such as its Random.
    using System;
    using System.Collections;
    using System.Collections.Generic;
    using System.Collections.ObjectModel;
    using System.Diagnostics;
    using System.Globalization;
    using System.IO;
    using System.Linq;
    using System.Net.Sockets;
    using System.Reflection;
    using System.Runtime.CompilerServices;
    using System.Text;
    using Fields = System.Collections.Generic.Dictionary<string, object>;

    /// <summary>Plays one scenario. Returning before the steps run out ends the game.</summary>
    public delegate void Rule(Input given, Play play);

    /// <summary>Refuses the step in hand, as for an illegal move: an ordinary result.</summary>
    public sealed class RejectException : Exception
    {
        /// <summary>The reason is shown, and a golden case can expect it.</summary>
        public RejectException(string reason) : base(reason) { }
    }

    /// <summary>A set of rules, and the loop that serves them.</summary>
    public sealed class Engine
    {
        private readonly string name;
        private readonly string version;
        private readonly List<object> announced = new List<object>();
        private readonly Dictionary<string, Rule> rules = new Dictionary<string, Rule>();

        /// <summary>An engine with no rules yet.</summary>
        public Engine(string name, string version = null)
        {
            this.name = name;
            this.version = version;
        }

        /// <summary>Whether the game seeds its own generator from the scenario.</summary>
        public bool OwnDice { get; set; }

        /// <summary>Adds a rule, under its name or under <c>NAME@EDITION</c>.</summary>
        public Engine Add(string key, Rule rule)
        {
            var parts = key.Split("@".ToCharArray(), 2);
            rules.Add(parts[0], rule);
            announced.Add(new { name = parts[0], edition = parts.ElementAtOrDefault(1) });
            return this;
        }

        /// <summary>Serves until the input ends. What the game prints is its log.</summary>
        public void Serve()
        {
            // A StreamWriter writes UTF-8, where the console's own encoding follows the locale.
            Console.SetError(new StreamWriter(Console.OpenStandardError()) { AutoFlush = true });
            Console.SetOut(Console.Error);
            Console.SetIn(TextReader.Null);
            var address = TakeVariable("RULETRACE_CONNECT").Split(':');
            if (address.Length < 2)
            {
                Serve(Console.OpenStandardInput(), Console.OpenStandardOutput());
                return;
            }
            using (var client = new TcpClient(AddressFamily.InterNetwork) { NoDelay = true })
            {
                client.Connect(address[0], int.Parse(address[1], CultureInfo.InvariantCulture));
                var stream = client.GetStream();
                var secret = Encoding.UTF8.GetBytes(TakeVariable("RULETRACE_TOKEN") + "\n");
                stream.Write(secret, 0, secret.Length);
                Serve(stream, stream);
            }
        }

        // So that the game's own children do not get it.
        private static string TakeVariable(string name)
        {
            var value = Environment.GetEnvironmentVariable(name);
            Environment.SetEnvironmentVariable(name, null);
            return value ?? "";
        }

        /// <summary>The same on any streams, for a host that has its own console.</summary>
        public void Serve(Stream requests, Stream replies)
        {
            var dice = OwnDice ? "own" : null;
            Send(replies, Json.Copy(
                new { protocol = 1, name, version, rules = announced, dice, offset = true }));
            using (var reader = new StreamReader(requests, Encoding.UTF8, false, 1 << 16))
            {
                for (string line; (line = reader.ReadLine()) != null;)
                {
                    if (line.Length > 0) Send(replies, Answer((Input)new Parser(line).Value()));
                }
            }
        }

        private static void Send(Stream replies, object message)
        {
            var bytes = Encoding.UTF8.GetBytes("\u001e" + Json.Text(message) + "\n");
            replies.Write(bytes, 0, bytes.Length);
            replies.Flush();
        }

        private Fields Answer(Input request)
        {
            var reply = new Fields { ["id"] = request["id"] };
            if (rules.TryGetValue((string)request["rule"], out var rule))
                new Play(request, reply).Run(rule, request.GetMap("given"));
            else
                reply["error"] = $"this engine has no rule \"{request["rule"]}\"";
            return reply;
        }
    }

    /// <summary>A map of the input. A field of the wrong type rejects the scenario.</summary>
    public sealed class Input : ReadOnlyDictionary<string, object>
    {
        internal Input(Fields fields) : base(fields) { }

        /// <summary>A field as a number, bool, string or enum, or the fallback if absent.</summary>
        public T Get<T>(string key, T fallback) =>
            TryGetValue(key, out var value) && value != null ? As<T>(key, value) : fallback;

        /// <summary>A map, which is empty if the field is absent.</summary>
        public Input GetMap(string key) => Get(key, new Input(new Fields()));

        /// <summary>A list of one type, which is empty if the field is absent.</summary>
        public List<T> GetList<T>(string key) =>
            Get(key, new List<object>()).ConvertAll(item => As<T>(key, item));

        private static T As<T>(string key, object value)
        {
            var type = typeof(T);
            if (value is T || type == typeof(object)) return (T)value;
            if (type.IsEnum && value is string && Enum.IsDefined(type, value))
                return (T)Enum.Parse(type, (string)value);
            var isReal = type == typeof(double) || type == typeof(float) || type == typeof(decimal);
            try
            {
                if (value is long ? isReal || Json.IsInteger(type) : value is double && isReal)
                    return (T)Convert.ChangeType(value, type, CultureInfo.InvariantCulture);
            }
            catch (OverflowException)
            {
                throw new RejectException($"{key}: {Json.Text(value)} does not fit {type.Name}");
            }
            throw new RejectException($"{key}: {Json.Text(value)} is not of type {type.Name}");
        }
    }

    /// <summary>What a rule plays with: the steps, the dice and the players' choices.</summary>
    /// <remarks>
    /// A draw's value depends on the seed, the step, the label and the count of earlier draws with
    /// that label in the step. A step ends when its outcome is given.
    /// </remarks>
    public sealed class Play
    {
        internal const long MaxSpan = 1L << 53;
        private const int MaxDraws = 2000000;
        private const long NOfAChoice = uint.MaxValue;
        private const ulong BotSeedMask = 0x626f74; // "bot"

        private readonly List<Input> steps;
        private readonly HashSet<int> savedSteps;
        private readonly Fields forced;
        private readonly Fields preferred;
        private readonly bool isBrief;
        private readonly bool isEven;
        private readonly long offset;
        private readonly Fields reply;
        private readonly List<object> finished = new List<object>();
        private readonly Dictionary<string, long> counts = new Dictionary<string, long>();
        private readonly HashSet<string> chosen = new HashSet<string>();
        private readonly Stack<string> pools = new Stack<string>(); // those that are open
        private readonly List<object> poolMarks; // null unless they are asked for
        private List<object> draws = new List<object>();
        private Func<object> save;
        private BotCall botCall; // one that fails stays, even if the game catches the exception
        private Exception misuse; // of a pool, which also counts if it is caught
        private int misuseStep;
        private int finishedMarks; // how many of the marks are in finished steps
        private int drawCount;
        private bool goesOn; // the rule has asked for a step after the last

        internal Play(Input request, Fields reply)
        {
            this.reply = reply;
            Seed = Convert.ToUInt64((string)request["seed"], 16);
            steps = request.GetList<Input>("steps");
            savedSteps = new HashSet<int>(request.GetList<int>("save"));
            forced = Index(request, "forced");
            preferred = Index(request, "preferred");
            isBrief = request.Get("brief", false);
            isEven = request.Get("even", false);
            offset = request.Get("offset", 0L);
            if (request.Get("pools", false)) poolMarks = new List<object>();
        }

        /// <summary>For an engine that keeps its own generator.</summary>
        public ulong Seed { get; }

        /// <summary>The input of the step in hand.</summary>
        public Input Step => steps[StepInHand];

        internal static Play InHand { get; private set; }

        internal bool BotRuns => botCall != null;

        internal int StepInHand => Math.Min(finished.Count, steps.Count - 1);

        // What the stand-ins have drawn since each seed of this scenario.
        internal Dictionary<long, Sequence> Sequences { get; } = new Dictionary<long, Sequence>();

        // Why the game has state that no save holds, or null.
        internal string Unsaved { get; set; }

        /// <summary>The input of each step. Give each its outcome before taking the next.</summary>
        public IEnumerable<Input> Steps()
        {
            if (BotRuns) throw new InvalidOperationException("a bot cannot take a step");
            while (finished.Count < steps.Count)
            {
                var before = finished.Count;
                yield return Step;
                if (finished.Count == before)
                    throw new InvalidOperationException("a step was left without an outcome");
            }
            goesOn = true;
        }

        /// <summary>A whole number from lo to hi, both included.</summary>
        public int Roll(string label, int lo, int hi) => (int)Draw(label, lo, hi, null);

        /// <summary>The same for a range of up to 2^53 values.</summary>
        public long Roll(string label, long lo, long hi) => Draw(label, lo, hi, null);

        /// <summary>True n times in d. Exact odds follow two branches for it, and not d.</summary>
        public bool Chance(string label, long n, long d) =>
            Draw(label, 0, d - 1, 0 < n && n < d ? new[] { n } : Array.Empty<long>()) < n;

        /// <summary>An index into the weights, in proportion to them. None is negative.</summary>
        public int Pick(string label, params long[] weights)
        {
            Require(weights.All(weight => weight >= 0), "pick", label, "has a negative weight");
            long total = 0;
            var sums = Array.ConvertAll(weights, weight => total = checked(total + weight));
            var cuts = sums.Where(sum => 0 < sum && sum < total).Distinct().ToArray();
            return Weights.IndexAbove(weights, Draw(label, 0, total - 1, cuts));
        }

        /// <summary>The same for weights that may be decimals.</summary>
        public int Pick(string label, params double[] weights) =>
            Pick(label, Weights.Read("pick", label, weights));

        /// <summary>Calls a function whose dice matter only through its result.</summary>
        /// <remarks>
        /// That depends on the name, the arguments and those dice alone, and all are values. Exact
        /// odds then follow one branch for each result. A pool makes no choice, and ends no step.
        /// </remarks>
        public TResult Pool<TResult>(string name, Func<TResult> function) =>
            CallPool(name, function);

        /// <summary>The same with an argument.</summary>
        public TResult Pool<T, TResult>(string name, Func<T, TResult> function, T a) =>
            CallPool(name, () => function(a), a);

        /// <summary>The same with two.</summary>
        public TResult Pool<T1, T2, TResult>(
            string name, Func<T1, T2, TResult> function, T1 a, T2 b) =>
            CallPool(name, () => function(a, b), a, b);

        /// <summary>The same with three. Put any more in a list or a dictionary.</summary>
        public TResult Pool<T1, T2, T3, TResult>(
            string name, Func<T1, T2, T3, TResult> function, T1 a, T2 b, T3 c) =>
            CallPool(name, () => function(a, b, c), a, b, c);

        private T CallPool<T>(string name, Func<T> function, params object[] arguments)
        {
            if (BotRuns || finished.Count == steps.Count) return function();
            if (poolMarks != null) MarkPool(name, name ?? "", arguments);
            T result;
            var hasReturned = false;
            pools.Push(name);
            try
            {
                result = function();
                hasReturned = true;
            }
            finally
            {
                pools.Pop();
                if (poolMarks != null && !hasReturned) MarkPool(name);
            }
            if (poolMarks != null) MarkPool(name, result);
            return result;
        }

        private void MarkPool(string name, params object[] values)
        {
            try
            {
                var mark = new object[] { StepInHand, draws.Count }.Concat(values).ToArray();
                poolMarks.Add(Json.Copy(mark));
            }
            catch (Exception cause) when (cause is ArgumentException || cause is OverflowException)
            {
                throw Misuse($"in the pool \"{name}\", {cause.Message}");
            }
        }

        private Exception Misuse(string message)
        {
            if (misuse == null) misuseStep = StepInHand;
            return misuse = misuse ?? new InvalidOperationException(message);
        }

        /// <summary>A player's decision among the legal options, which are values.</summary>
        /// <remarks>
        /// If the step's input has the name, that is the choice, and one that is not among the
        /// options rejects the step. Otherwise the kit picks evenly, whatever their order.
        /// </remarks>
        public T Choose<T>(string name, IEnumerable<T> options) =>
            Decide(name, options.ToList(), null, null);

        /// <summary>The same, but the kit picks by the weights, one for each option.</summary>
        public T Choose<T>(string name, IEnumerable<T> options, params double[] weights) =>
            Decide(name, options.ToList(), weights, null);

        /// <summary>The same, but the kit asks a bot, which returns one of the options.</summary>
        /// <remarks>
        /// What a bot rolls, chooses, notes or gives as an outcome is no part of the game.
        /// </remarks>
        public T Choose<T>(string name, IEnumerable<T> options, Func<List<T>, T> bot) =>
            Decide(name, options.ToList(), null, bot);

        private T Decide<T>(string name, List<T> offered, double[] weights, Func<List<T>, T> bot)
        {
            Require(offered.Count > 0, "choice", name, "has no options");
            Require(finished.Count < steps.Count, "choice", name, "is after the last step");
            if (pools.Count > 0)
                throw Misuse($"the choice \"{name}\" is made inside the pool \"{pools.Peek()}\"");
            Require(BotRuns || chosen.Add(name), "choice", name, "is asked for twice in one step");
            if (isBrief && !BotRuns && !Step.ContainsKey(name)
                && preferred.TryGetValue(Place(StepInHand, name), out var wish))
            {
                var copy = Json.Copy(wish);
                var at = offered.FindIndex(option => Json.IsCopiedAs(option, copy));
                if (at >= 0) offered = offered.GetRange(at, 1);
            }
            var values = offered.ConvertAll(option => Json.Copy(option));
            var ordered = new SortedSet<object>(values, Json.Order).ToList();
            var shares = weights == null ? null
                : new Func<long[]>(() => Weights.OfOptions(name, values, ordered, weights));
            int index;
            if (BotRuns)
            {
                index = shares == null ? Roll(name, 0, ordered.Count - 1) : Pick(name, shares());
            }
            else
            {
                var player = bot == null ? null : new Func<object>(() => bot(offered.ToList()));
                index = Settle(name, ordered, isEven ? null : shares, isEven ? null : player);
                Report("choices", name, ordered, draws.Count, ordered[index]);
            }
            return offered[values.FindIndex(each => Json.Order.Compare(each, ordered[index]) == 0)];
        }

        // The index of the game's choice among the sorted options.
        private int Settle(string name, List<object> ordered, Func<long[]> shares, Func<object> bot)
        {
            if (Step.TryGetValue(name, out var wanted))
            {
                var index = ordered.BinarySearch(Json.Copy(wanted), Json.Order);
                if (index >= 0) return index;
                Report("choices", name, ordered, draws.Count);
                throw new RejectException($"{name}: {Json.Text(wanted)} is not among the options");
            }
            if (preferred.TryGetValue(Place(StepInHand, name), out wanted))
                return Math.Max(0, ordered.BinarySearch(Json.Copy(wanted), Json.Order));
            if (bot != null) return Ask(name, ordered, bot);
            if (shares == null) return (int)Below(ordered.Count, Seed, name, NOfAChoice);
            var weights = shares();
            Report("weights", name, weights);
            return Weights.IndexAbove(weights, Below(weights.Sum(), Seed, name, NOfAChoice));
        }

        // Runs a bot with its own dice, and gives the index of its answer.
        private int Ask(string name, List<object> ordered, Func<object> bot)
        {
            var call = botCall = new BotCall { Name = name };
            try
            {
                var answer = Json.Copy(bot());
                var index = ordered.BinarySearch(answer, Json.Order);
                if (index < 0)
                {
                    throw new InvalidOperationException(
                        $"it returned {Json.Text(answer)}, which is not among the options");
                }
                botCall = null;
                return index;
            }
            catch (Exception failure)
            {
                call.Failure = failure;
                throw;
            }
            finally
            {
                Report("bots", name, call.Rolls);
            }
        }

        /// <summary>A line of narration for this step. It is shown, and never compared.</summary>
        public void Note(string text)
        {
            if (!BotRuns) Report("notes", text ?? "");
        }

        /// <summary>
        /// The function returns the given from which the game would go on after the step just
        /// played. It is called only when ruletrace asks.
        /// </summary>
        public void State(Func<object> save)
        {
            if (!BotRuns) this.save = save;
        }

        /// <summary>Ends the step in hand, with a dictionary or an anonymous object.</summary>
        public void Outcome(object outcome)
        {
            if (BotRuns) return;
            if (finished.Count == steps.Count)
                throw new InvalidOperationException("an outcome comes after the last step");
            if (pools.Count > 0) throw Misuse($"a step ends inside the pool \"{pools.Peek()}\"");
            var copy = CopyMap(outcome, "an outcome", false);
            if (save != null && savedSteps.Contains(StepInHand))
                Report("states", CopyMap(save(), "a state", true));
            finished.Add(new Fields { ["draws"] = draws, ["outcome"] = copy });
            finishedMarks = poolMarks?.Count ?? 0;
            draws = new List<object>();
            counts.Clear();
            chosen.Clear();
        }

        internal void Run(Rule rule, Input given)
        {
            InHand = this;
            try
            {
                rule(given, this);
                if (BotRuns) throw new InvalidOperationException("the game caught a bot's failure");
                if (misuse != null) throw new InvalidOperationException("the game caught a misuse");
                End();
                ReportSteps();
            }
            catch (RejectException rejection) when (!BotRuns && misuse == null)
            {
                ReportSteps();
                reply["rejected"] = rejection.Message;
            }
            catch (Exception thrown)
            {
                var failure = botCall?.Failure ?? misuse ?? thrown;
                var preface = BotRuns ? $"the bot of the choice \"{botCall.Name}\" failed: " : "";
                reply["error"] = preface + failure;
                reply["step"] = failure == misuse ? misuseStep : StepInHand;
                reply["site"] = Site(failure);
            }
            if (Unsaved != null) reply["unsaved"] = Unsaved;
            InHand = null;
        }

        // A refused step is listed if it has rolled.
        private void ReportSteps()
        {
            if (draws.Count > 0) finished.Add(new Fields { ["draws"] = draws });
            reply["steps"] = finished;
            var marks = draws.Count > 0 ? poolMarks : poolMarks?.GetRange(0, finishedMarks);
            if (marks?.Count > 0) reply["pools"] = marks;
        }

        private static string Place(params object[] parts) => Json.Text(parts);

        // The last item of each entry, by the text of the items before it.
        private static Fields Index(Input request, string key) =>
            request.GetList<List<object>>(key).ToDictionary(
                entry => Json.Text(entry.GetRange(0, entry.Count - 1)), entry => entry.Last());

        private static object CopyMap(object value, string what, bool keepsOrder) =>
            Json.Copy(value, keepsOrder) as IDictionary
            ?? throw new ArgumentException($"{what} is a dictionary or an anonymous object");

        internal static void Require(bool holds, string call, string label, string mistake)
        {
            if (!holds) throw new ArgumentException($"the {call} \"{label}\" {mistake}");
        }

        // The type of a failure, and the innermost method of the game's, with its line if known.
        private static string Site(Exception failure)
        {
            var frames = new StackTrace(failure, true).GetFrames();
            foreach (var frame in frames ?? Array.Empty<StackFrame>())
            {
                var method = frame.GetMethod();
                var root = method?.DeclaringType?.FullName?.Split('.')[0];
                if (root == null || root == "System" || root == nameof(Ruletrace)) continue;
                var line = frame.GetFileLineNumber();
                var place = line > 0 ? $":{line}" : $"+{frame.GetILOffset()}";
                return $"{failure.GetType().Name} at {method.DeclaringType}.{method.Name}{place}";
            }
            return failure.GetType().Name;
        }

        private static ulong Mix(ulong z)
        {
            z = unchecked((z ^ z >> 30) * 0xbf58476d1ce4e5b9);
            z = unchecked((z ^ z >> 27) * 0x94d049bb133111eb);
            return z ^ z >> 31;
        }

        // The upper half of a 128-bit product.
        private static ulong High(ulong x, ulong y)
        {
            ulong x1 = x >> 32, x0 = x & uint.MaxValue, y1 = y >> 32, y0 = y & uint.MaxValue;
            var middle = x1 * y0 + (x0 * y0 >> 32);
            return x1 * y1 + (middle >> 32) + (x0 * y1 + (middle & uint.MaxValue) >> 32);
        }

        private long Below(long span, ulong seed, string label, long n)
        {
            unchecked
            {
                var hash = 0xcbf29ce484222325;
                foreach (var unit in Encoding.UTF8.GetBytes(label))
                    hash = (hash ^ unit) * 0x100000001b3;
                var place = (ulong)((offset + StepInHand) << 32 | n);
                var key = Mix(Mix(Mix(seed + 0x9e3779b97f4a7c15) ^ hash) + place);
                return (long)High(key, (ulong)span);
            }
        }

        private long Draw(string label, long lo, long hi, long[] cuts)
        {
            if (lo > hi || unchecked((ulong)(hi - lo)) >= MaxSpan)
            {
                throw new ArgumentException(
                    $"the roll \"{label}\" has the range {lo}..{hi}, which is empty or too wide");
            }
            if (BotRuns)
                return lo + Below(hi - lo + 1, Seed ^ BotSeedMask, botCall.Name, botCall.Rolls++);
            Require(finished.Count < steps.Count, "roll", label, "is after the last step");
            if (++drawCount > MaxDraws)
                throw new InvalidOperationException($"more than {MaxDraws} draws in one scenario");
            counts.TryGetValue(label, out var n);
            counts[label] = n + 1;

            object pinned = null;
            if (forced.Count > 0) forced.TryGetValue(Place(StepInHand, label, n), out pinned);
            var value = pinned is long pin && lo <= pin && pin <= hi
                ? pin : lo + Below(hi - lo + 1, Seed, label, n);
            draws.Add(cuts == null
                ? new object[] { label, lo, hi, value }
                : new object[] { label, lo, hi, value, cuts });
            return value;
        }

        private void Report(string key, params object[] items)
        {
            if (!reply.ContainsKey(key)) reply[key] = new List<object>();
            ((IList)reply[key]).Add(new object[] { StepInHand }.Concat(items).ToArray());
        }

        private void End()
        {
            if (finished.Count == 0) Outcome(new Fields());
            if (draws.Count > 0 || chosen.Count > 0)
            {
                throw new InvalidOperationException(
                    "the rule rolled or chose after its last outcome");
            }
            if (finished.Count < steps.Count || (!goesOn && savedSteps.Contains(StepInHand)))
                reply["done"] = true;
        }

        private sealed class BotCall
        {
            public string Name;
            public long Rolls;
            public Exception Failure;
        }
    }

    // Turns weights into whole numbers, by the steps that the specification gives.
    internal static class Weights
    {
        // Their sum is 1 to 2^53.
        public static long[] Read(string call, string label, double[] weights)
        {
            Play.Require(weights.All(weight => weight >= 0 && !double.IsInfinity(weight)),
                call, label, "has a weight that is negative or not finite");
            if (weights.Any(weight => weight != Math.Floor(weight))) return ScaleDecimals(weights);
            var room = weights.Aggregate((double)Play.MaxSpan, (rest, weight) => rest - weight);
            Play.Require(0 <= room && room < Play.MaxSpan,
                call, label, "has weights that add up to 0 or to more than 2^53");
            return Array.ConvertAll(weights, weight => (long)weight);
        }

        // Those of a choice's sorted options, from those of the listed ones.
        public static long[] OfOptions(
            string name, List<object> listed, List<object> ordered, double[] weights)
        {
            Play.Require(weights.Length == listed.Count,
                "choice", name, "needs one weight for each option");
            long[] whole = Read("choice", name, weights), sums = new long[ordered.Count];
            for (var i = 0; i < whole.Length; i++)
                sums[ordered.BinarySearch(listed[i], Json.Order)] += whole[i];
            return sums;
        }

        // The index of the first weight whose running sum is above the value.
        public static int IndexAbove(long[] weights, long value) =>
            Array.FindIndex(weights, weight => (value -= weight) < 0);

        public static long Gcd(long a, long b) => b == 0 ? a : Gcd(b, a % b);

        private static long[] ScaleDecimals(double[] weights)
        {
            var scale = 1.0;
            while (!Fits(weights, scale)) scale /= 10;
            while (weights.Any(weight => Round(weight, scale) / scale != weight)
                && Fits(weights, scale * 10))
            {
                scale *= 10;
            }
            var whole = Array.ConvertAll(weights, weight => Round(weight, scale));
            var divisor = whole.Aggregate(Gcd);
            return Array.ConvertAll(whole, weight => weight / divisor);
        }

        private static long Round(double weight, double scale) =>
            weight == 0 ? 0 : Math.Max(1, (long)(Math.Min(weight * scale, Play.MaxSpan) + 0.5));

        private static bool Fits(double[] weights, double scale) =>
            weights.Sum(weight => (double)Round(weight, scale)) < Play.MaxSpan;
    }

    // A seed stands for a sequence of fractions from 0 to 1, and each call scales the next to its
    // range. Of a fraction, only as much is drawn as calls have needed.
    internal sealed class Sequence
    {
        private readonly List<Fraction> fractions = new List<Fraction>();
        private readonly int firstStep;

        private Sequence(Play play)
        {
            Play = play;
            firstStep = play.StepInHand;
        }

        public Play Play { get; }

        public static Sequence Of(Play play, long seed)
        {
            if (!play.Sequences.TryGetValue(seed, out var sequence))
                play.Sequences[seed] = sequence = new Sequence(play);
            if (sequence.firstStep < play.StepInHand)
                play.Unsaved = "it seeds its generator again with a seed of an earlier step";
            return sequence;
        }

        public long Roll(int index, string label, long lo, long hi)
        {
            var span = hi - lo + 1;
            if (index >= fractions.Count)
            {
                var cell = Play.Roll(label, lo, hi) - lo;
                fractions.Add(new Fraction { Cell = cell, Cells = span, Step = Play.StepInHand });
                return lo + cell;
            }
            var fraction = fractions[index];
            if (fraction.Step < Play.StepInHand && Play.Unsaved == null)
                Play.Unsaved = "its generator gives values of an earlier step again";
            var divisor = Weights.Gcd(span, fraction.Cells);
            var parts = Math.Min(span / divisor, Play.MaxSpan / fraction.Cells);
            if (parts > 1)
            {
                fraction.Cell = fraction.Cell * parts + Play.Roll(label, 0, parts - 1);
                fraction.Cells *= parts;
            }
            return lo + Math.Min((long)(fraction.Cell / ((double)fraction.Cells / span)), span - 1);
        }

        // It lies in this one of some equal cells, and was first drawn in this step.
        private sealed class Fraction
        {
            public long Cell, Cells;
            public int Step;
        }
    }

    /// <summary>A <see cref="Random"/> that draws from whichever scenario is in hand.</summary>
    /// <remarks>
    /// Outside a scenario, and in a static initializer, every process gets the same sequence.
    /// While a bot runs, every value is the bot's next, and the game's sequences do not move.
    /// </remarks>
    public sealed class ScenarioRandom : Random
    {
        // The real generator that stands behind it for each owner of dice but a scenario.
        private static readonly Dictionary<Type, Random> Reals =
            new Dictionary<Type, Random> { [typeof(Engine)] = new Random(0) };

        private readonly string label;
        private readonly Type seeder; // the owner that gave it a seed, unless a scenario did
        private readonly Random seeded;
        private readonly Sequence sequence;
        private int taken;

        /// <summary>
        /// All its draws have one label: by default the name of the member that makes it. The
        /// callers' names would not do, since the runtime inlines methods as it goes.
        /// </summary>
        public ScenarioRandom([CallerMemberName] string label = "random") => this.label = label;

        /// <summary>
        /// In place of <c>new Random(seed)</c>. A scenario's first use of a seed changes nothing.
        /// With the same seed again, the same calls give the same values.
        /// </summary>
        public ScenarioRandom(int seed, [CallerMemberName] string label = "random") : this(label)
        {
            seeder = Owner();
            if (seeder != null) seeded = new Random(seed);
            else if (!Play.InHand.BotRuns)
                sequence = Sequence.Of(Play.InHand, Math.Abs((long)seed)); // as Random takes it
        }

        /// <inheritdoc/>
        public override int Next() => Next(0, int.MaxValue);

        /// <inheritdoc/>
        public override int Next(int maxValue) => Next(0, maxValue);

        /// <inheritdoc/>
        public override int Next(int minValue, int maxValue)
        {
            if (minValue > maxValue) throw new ArgumentOutOfRangeException(nameof(maxValue));
            return Real()?.Next(minValue, maxValue)
                ?? (int)Roll(minValue, Math.Max(minValue, maxValue - 1L));
        }

        /// <inheritdoc/>
        public override double NextDouble() => Sample();

        /// <inheritdoc/>
        public override void NextBytes(byte[] buffer)
        {
            if (buffer == null) throw new ArgumentNullException(nameof(buffer));
            for (var i = 0; i < buffer.Length; i++) buffer[i] = (byte)Next(256);
        }

        /// <inheritdoc/>
        protected override double Sample() =>
            Real()?.NextDouble() ?? Roll(0, Play.MaxSpan - 1) / (double)Play.MaxSpan;

        // Whose dice are in use, or null for the scenario's. A type is initialized in whichever
        // scenario first uses it, and types in any order, so the initializer of each has its own.
        private static Type Owner()
        {
            if (Play.InHand == null) return typeof(Engine);
            return new StackTrace(false).GetFrames().Select(frame => frame.GetMethod())
                .TakeWhile(method => method?.DeclaringType != typeof(Engine))
                .FirstOrDefault(method => method is ConstructorInfo && method.IsStatic)
                ?.DeclaringType;
        }

        // The hash of a string differs between processes.
        private static int SeedOf(Type type) =>
            type.ToString().Aggregate(0, (hash, letter) => unchecked(hash * 31 + letter));

        private Random Real()
        {
            var owner = Owner();
            if (owner == null) return null;
            if (owner == seeder) return seeded;
            if (!Reals.TryGetValue(owner, out var real))
                Reals[owner] = real = new Random(SeedOf(owner));
            return real;
        }

        private long Roll(long lo, long hi) =>
            sequence?.Play == Play.InHand && !Play.InHand.BotRuns
                ? sequence.Roll(taken++, label, lo, hi) : Play.InHand.Roll(label, lo, hi);
    }

    // Copies, orders and writes values.
    internal static class Json
    {
        public static readonly Comparer<object> Order = Comparer<object>.Create(Compare);

        private const int MaxDepth = 64;
        private const int MaxFloatDigits = 9;
        private const double TwoTo63 = 9223372036854775808.0;
        private static readonly UTF8Encoding StrictUtf8 = new UTF8Encoding(false, true);
        private static readonly CultureInfo Invariant = CultureInfo.InvariantCulture;

        // These follow the hashes of their keys, which differ between processes.
        private static readonly string[] UnorderedMaps =
            { "Hashtable", "ConcurrentDictionary`2", "ImmutableDictionary`2" };

        public static bool IsInteger(Type type) =>
            !type.IsEnum && Type.GetTypeCode(type) >= TypeCode.SByte
            && Type.GetTypeCode(type) <= TypeCode.UInt64;

        // A copy in which every whole number that fits is a long. Its keys are sorted, unless the
        // order of each map is to be kept.
        public static object Copy(object value, bool keepsOrder = false, int depth = 0)
        {
            if (depth > MaxDepth)
                throw new ArgumentException("a value is nested more than 64 deep");
            if (value == null || value is bool) return value;
            var type = value.GetType();
            if (value is string || value is char || value is Enum)
                return WellFormed(value.ToString());
            if (IsInteger(type)) return Convert.ToInt64(value, Invariant);
            if (value is double real) return Number(real);
            if (value is float narrow) return Number(Widen(narrow));
            Func<object, object> inner = item => Copy(item, keepsOrder, depth + 1);
            if (value is IList list) return list.Cast<object>().Select(inner).ToList();

            var fields = keepsOrder && !UnorderedMaps.Contains(type.Name)
                ? (IDictionary)new Fields() : new SortedList<object, object>(Order);
            foreach (var field in FieldsOf(value)) fields.Add(field.Key, inner(field.Value));
            return fields;
        }

        // Whether the value's copy would equal this one. It stops at a difference.
        public static bool IsCopiedAs(object value, object copy)
        {
            if (value is string text) return text.Equals(copy);
            if (value is IList list)
            {
                return copy is List<object> items && list.Count == items.Count
                    && list.Cast<object>().Zip(items, IsCopiedAs).All(same => same);
            }
            if (value != null && copy is IDictionary map && IsMap(value))
            {
                return FieldsOf(value).All(field => map.Contains(field.Key)
                    && IsCopiedAs(field.Value, map[field.Key]))
                    && FieldsOf(value).Count() == map.Count;
            }
            return Equals(Copy(value), copy);
        }

        private static bool IsMap(object value) =>
            value is IDictionary || value.GetType().Name.Contains("AnonymousType")
            || value.GetType().Name.Contains("__AnonType");

        private static IEnumerable<DictionaryEntry> FieldsOf(object value)
        {
            if (!IsMap(value)) throw new ArgumentException($"{value.GetType()} is not JSON");
            if (value is IDictionary map)
            {
                foreach (DictionaryEntry field in map)
                {
                    var key = Copy(field.Key) as string
                        ?? throw new ArgumentException($"the key {field.Key} is not text");
                    yield return new DictionaryEntry(key, field.Value);
                }
                yield break;
            }
            foreach (var property in value.GetType().GetProperties())
                yield return new DictionaryEntry(property.Name, property.GetValue(value));
        }

        public static string Text(object value) => Write(value, new StringBuilder()).ToString();

        private static string WellFormed(string text)
        {
            _ = StrictUtf8.GetByteCount(text); // which throws for half a surrogate pair
            return text;
        }

        // The shortest decimal that reads back as the same float, so that 0.3 stays 0.3.
        private static double Widen(float narrow)
        {
            for (var digits = 1; digits <= MaxFloatDigits && !float.IsInfinity(narrow); digits++)
            {
                var text = ((double)narrow).ToString("G" + digits, Invariant);
                var wide = double.Parse(text, Invariant);
                if ((float)wide == narrow) return wide;
            }
            return narrow;
        }

        private static object Number(double real)
        {
            if (double.IsNaN(real) || double.IsInfinity(real))
                throw new ArgumentException($"{real} is not JSON");
            if (real == Math.Floor(real) && -TwoTo63 <= real && real < TwoTo63) return (long)real;
            return real;
        }

        private static int Rank(object value) =>
            value == null ? 0 : value is bool ? 1 : value is string ? 3
            : value is IList ? 4 : value is IDictionary ? 5 : 2;

        // Orders copies as the protocol orders options.
        private static int Compare(object a, object b)
        {
            if (a == null || Rank(a) != Rank(b)) return Rank(a) - Rank(b);
            if (a is string text) return CompareText(text, (string)b);
            if (a is IEnumerable)
            {
                IList<object> left = Parts(a), right = Parts(b);
                var order = left.Zip(right, Compare).FirstOrDefault(each => each != 0);
                return order != 0 ? order : left.Count - right.Count;
            }
            if (a.GetType() == b.GetType()) return ((IComparable)a).CompareTo(b);
            // A long and a double are never equal. Rounding makes 2^63 tie, and it is the greater.
            return a is long whole ? (whole <= (double)b ? -1 : 1) : -Compare(b, a);
        }

        private static List<object> Parts(object value) =>
            value as List<object>
            ?? ((SortedList<object, object>)value)
                .SelectMany(field => new[] { field.Key, field.Value }).ToList();

        // By UTF-8 bytes, in which a surrogate pair comes after every other character.
        private static int CompareText(string a, string b)
        {
            for (var i = 0; i < a.Length && i < b.Length; i++)
            {
                if (a[i] == b[i]) continue;
                var pairs = char.IsSurrogate(a[i]).CompareTo(char.IsSurrogate(b[i]));
                return pairs != 0 ? pairs : a[i] - b[i];
            }
            return a.Length - b.Length;
        }

        private static StringBuilder Write(object value, StringBuilder output)
        {
            var comma = "";
            if (value is IDictionary map)
            {
                output.Append('{');
                foreach (DictionaryEntry field in map)
                {
                    Write(field.Value, Write(field.Key, output.Append(comma)).Append(':'));
                    comma = ",";
                }
                return output.Append('}');
            }
            if (value is IList list)
            {
                output.Append('[');
                foreach (var item in list)
                {
                    Write(item, output.Append(comma));
                    comma = ",";
                }
                return output.Append(']');
            }
            if (value is string text) return Quote(text, output);
            if (value is bool truth) return output.Append(truth ? "true" : "false");
            // "R" drops a digit of some numbers on Mono and .NET Framework.
            if (value is double real) return output.Append(real.ToString("G17", Invariant));
            return output.Append(value == null ? "null" : Convert.ToString(value, Invariant));
        }

        private static StringBuilder Quote(string text, StringBuilder output)
        {
            output.Append('"');
            foreach (var c in text)
            {
                if (c < ' ') output.Append("\\u").Append(((int)c).ToString("x4", Invariant));
                else output.Append(c == '"' || c == '\\' ? "\\" : "").Append(c);
            }
            return output.Append('"');
        }
    }

    // Reads a request. ruletrace wrote it, so it is well formed.
    internal sealed class Parser
    {
        private static readonly char[] WordEnds = { ',', ']', '}', ' ' };
        private readonly string text;
        private int at;

        public Parser(string text) => this.text = text;

        public object Value()
        {
            if (Take('"')) return Text();
            if (Take('['))
            {
                var items = new List<object>();
                while (!Take(']')) items.Add(Value());
                return items;
            }
            if (Take('{'))
            {
                var fields = new Fields();
                while (!Take('}')) fields.Add((string)Value(), Value());
                return new Input(fields);
            }
            var word = text.Substring(at, text.IndexOfAny(WordEnds, at) - at);
            at += word.Length;
            if (char.IsLetter(word[0])) return word == "null" ? null : (object)(word == "true");
            var culture = CultureInfo.InvariantCulture;
            if (long.TryParse(word, NumberStyles.Integer, culture, out var integer)) return integer;
            return double.Parse(word, culture);
        }

        // Passes over separators, and then over the mark if that is next.
        private bool Take(char mark)
        {
            while (text[at] == ',' || text[at] == ':' || text[at] <= ' ') at++;
            if (text[at] != mark) return false;
            at++;
            return true;
        }

        private string Text()
        {
            var output = new StringBuilder();
            for (char c; (c = text[at++]) != '"';)
            {
                if (c != '\\')
                {
                    output.Append(c);
                }
                else if (text[at] == 'u')
                {
                    output.Append((char)Convert.ToInt32(text.Substring(at + 1, 4), 16));
                    at += 5;
                }
                else
                {
                    output.Append("\"\\/\b\f\n\r\t"["\"\\/bfnrt".IndexOf(text[at++])]);
                }
            }
            return output.ToString();
        }
    }
}
