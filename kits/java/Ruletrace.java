package ruletrace;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.WeakHashMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.LongBinaryOperator;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/**
 * The ruletrace engine kit for Java 11 and later: makes a program speak ruletrace's protocol.
 *
 * <p>A rule is one method, called once for each scenario. It gives an outcome for each step:
 *
 * <pre>{@code
 * static void duel(Input given, Play play) {
 *     long hp = given.getLong("hp", 10);
 *     for (Input step : play.steps()) {
 *         hp -= play.roll("damage", 1, 6);
 *         play.outcome(Map.of("hp", hp));
 *         if (hp <= 0) {
 *             return; // the game is over
 *         }
 *     }
 * }
 *
 * new Ruletrace("my-game", "0.1.0").rule("duel", Engine::duel).serve();
 * }</pre>
 *
 * <p>A value is null, a boolean, a number, text, an enum constant, a list, an array, or a map with
 * text keys. Integers arrive as {@code Long}, and other numbers as {@code Double}. Call the kit
 * from one thread.
 */
public final class Ruletrace {
    private static final long MAX_SPAN = 1L << 53;
    private static final int MAX_DRAWS = 2_000_000;
    private static final int MAX_DEPTH = 64;
    private static final long N_OF_A_CHOICE = 0xffffffffL;
    private static final long BOT_SEED_MASK = 0x626f74; // "bot"

    private static Play playInHand;

    private final Map<String, Object> greeting = new LinkedHashMap<>();
    private final List<Object> announced = new ArrayList<>();
    private final Map<String, Rule> rules = new HashMap<>();

    /** An engine with no rules yet. The version may be null. */
    public Ruletrace(String name, String version) {
        greeting.put("protocol", 1);
        greeting.put("name", name);
        greeting.put("version", version);
        greeting.put("rules", announced);
        greeting.put("offset", true);
    }

    /** Adds a rule, under its name or under {@code NAME@EDITION}. */
    public Ruletrace rule(String key, Rule rule) {
        String[] parts = key.split("@", 2);
        announced.add(parts.length == 1
                ? Map.of("name", key) : Map.of("name", parts[0], "edition", parts[1]));
        rules.put(parts[0], rule);
        return this;
    }

    /** Says that the engine keeps its own generator, and seeds it from {@link Play#seed}. */
    public Ruletrace ownDice() {
        greeting.put("dice", "own");
        return this;
    }

    /** Greets, and answers requests until the input ends. What the game prints is its log. */
    public void serve() throws IOException {
        String[] address = System.getenv().getOrDefault("RULETRACE_CONNECT", "").split(":");
        if (address.length < 2) {
            serve(System.in, new FileOutputStream(FileDescriptor.out));
            return;
        }
        try (var socket = new Socket(Proxy.NO_PROXY)) {
            socket.connect(new InetSocketAddress(address[0], Integer.parseInt(address[1])));
            socket.setTcpNoDelay(true);
            OutputStream replies = socket.getOutputStream();
            replies.write((System.getenv("RULETRACE_TOKEN") + "\n").getBytes(UTF_8));
            serve(socket.getInputStream(), replies);
        }
    }

    private void serve(InputStream input, OutputStream replies) throws IOException {
        var requests = new BufferedReader(new InputStreamReader(input, UTF_8));
        System.out.flush();
        System.setOut(System.err);
        System.setIn(InputStream.nullInputStream());
        send(replies, Json.copy(greeting, 0));
        for (String line = requests.readLine(); line != null; line = requests.readLine()) {
            if (!line.isBlank()) {
                send(replies, answer((Input) new Parser(line).value()));
            }
        }
    }

    private static void send(OutputStream replies, Object message) throws IOException {
        var text = new StringBuilder("\u001e");
        Json.write(message, text);
        replies.write(text.append('\n').toString().getBytes(UTF_8));
    }

    private Map<String, Object> answer(Input request) {
        Map<String, Object> reply = new LinkedHashMap<>();
        reply.put("id", request.get("id"));
        Rule rule = rules.get(request.getString("rule", ""));
        if (rule == null) {
            reply.put("error", "this engine has no rule \"" + request.get("rule") + '"');
        } else {
            playInHand = new Play(request, reply);
            playInHand.run(rule, request.getMap("given"));
            playInHand = null;
        }
        return reply;
    }

    /** Plays one scenario. Returning before the steps run out says that the game is over. */
    @FunctionalInterface
    public interface Rule {
        /** Any exception but {@link Reject} is a crash of this one scenario. */
        void play(Input given, Play play) throws Exception;
    }

    /** A function of three arguments, for {@link Play#pool}. */
    @FunctionalInterface
    public interface TriFunction<A, B, C, R> {
        /** Gives the result. */
        R apply(A a, B b, C c);
    }

    /** Throw this to refuse the step in hand, as for an illegal move: an ordinary result. */
    public static final class Reject extends RuntimeException {
        private static final long serialVersionUID = 1;

        /** The reason is shown, and a golden case can expect it. */
        public Reject(String reason) {
            super(reason, null, false, false);
        }
    }

    /**
     * A map of the input, which cannot be changed. A getter gives its fallback for a field that is
     * absent or null, and rejects the scenario for one of another type.
     */
    public static final class Input extends AbstractMap<String, Object> {
        private final Map<String, Object> fields;

        private Input(Map<String, Object> fields) {
            this.fields = Collections.unmodifiableMap(fields);
        }

        @Override
        public Set<Entry<String, Object>> entrySet() {
            return fields.entrySet();
        }

        @Override
        public Object get(Object key) {
            return fields.get(key);
        }

        /** An integer that fits 32 bits. */
        public int getInt(String key, int fallback) {
            long value = getLong(key, fallback);
            if (value != (int) value) {
                throw new Reject(key + ": " + value + " is past 32 bits");
            }
            return (int) value;
        }

        /** An integer. */
        public long getLong(String key, long fallback) {
            return field(key, Long.class, "an integer", fallback);
        }

        /** Any number. */
        public double getDouble(String key, double fallback) {
            return field(key, Number.class, "a number", fallback).doubleValue();
        }

        /** True or false. */
        public boolean getBoolean(String key, boolean fallback) {
            return field(key, Boolean.class, "true or false", fallback);
        }

        /** Text. */
        public String getString(String key, String fallback) {
            return field(key, String.class, "text", fallback);
        }

        /** A map, which is empty if the field is absent. */
        public Input getMap(String key) {
            return field(key, Input.class, "a map", new Input(Map.of()));
        }

        /** A list of one type, such as {@code Input.class}. It is empty if the field is absent. */
        public <T> List<T> getList(String key, Class<T> type) {
            List<T> items = new ArrayList<>();
            for (Object item : field(key, List.class, "a list", List.of())) {
                if (!type.isInstance(item) && type != Object.class) {
                    throw new Reject(key + ": " + Json.text(item) + " has the wrong type");
                }
                items.add(type.cast(item));
            }
            return items;
        }

        private <T> T field(String key, Class<T> type, String wanted, T fallback) {
            Object value = get(key);
            if (value != null && !type.isInstance(value)) {
                throw new Reject(key + ": " + Json.text(value) + " is not " + wanted);
            }
            return value == null ? fallback : type.cast(value);
        }
    }

    /**
     * What a rule plays with: the steps, the dice and the players' choices.
     *
     * <p>A draw's value depends on the seed, the step, the label and the count of earlier draws
     * with that label in the step. A step ends when its outcome is given.
     */
    public static final class Play {
        private final long seed;
        private final List<Input> steps;
        private final Set<Long> savedSteps;
        private final Map<List<?>, Object> forced;
        private final Map<List<?>, Object> preferred;
        private final boolean isBrief;
        private final boolean isEven;
        private final long offset;
        private final Map<String, Object> reply;
        private final Map<String, List<Object>> lists = new HashMap<>(); // choices, notes and so on
        private final List<Object> finished = new ArrayList<>();
        private final Map<String, Long> counts = new HashMap<>();
        private final Set<String> chosen = new HashSet<>();
        private final List<String> pools = new ArrayList<>(); // the names of those that are open
        private final boolean wantsPools;
        private final List<Object> poolMarks = new ArrayList<>();
        private final Dice dice = new Dice(this::rollForStandIn);
        private BotCall bot; // one that fails stays, even if the game catches the exception
        private List<Object> draws = new ArrayList<>();
        private Supplier<? extends Map<String, ?>> save;
        private RuntimeException misuse; // of a pool, which also counts if it is caught
        private long misuseStep;
        private int finishedMarks; // how many of the marks are in finished steps
        private int drawCount;
        private int begunCount;
        private boolean goesOn; // the rule has asked for a step after the last

        private Play(Input request, Map<String, Object> reply) {
            this.reply = reply;
            seed = Long.parseUnsignedLong(request.getString("seed", ""), 16);
            steps = request.getList("steps", Input.class);
            savedSteps = new HashSet<>(request.getList("save", Long.class));
            forced = index(request, "forced");
            preferred = index(request, "preferred");
            isBrief = request.getBoolean("brief", false);
            isEven = request.getBoolean("even", false);
            offset = request.getLong("offset", 0);
            wantsPools = request.getBoolean("pools", false);
        }

        /** For an engine that keeps its own generator. */
        public long seed() {
            return seed;
        }

        /** The input of the step in hand. */
        public Input step() {
            return steps.get((int) stepInHand());
        }

        /** The input of each step. Give each its outcome before taking the next. */
        public Iterable<Input> steps() {
            return () -> new Iterator<>() {
                @Override
                public boolean hasNext() {
                    if (bot != null) {
                        throw new IllegalStateException("a bot cannot take a step");
                    } else if (begunCount > finished.size()) {
                        throw new IllegalStateException("a step was left without an outcome");
                    }
                    goesOn = finished.size() == steps.size();
                    return !goesOn;
                }

                @Override
                public Input next() {
                    if (!hasNext()) {
                        throw new NoSuchElementException();
                    }
                    begunCount = finished.size() + 1;
                    return step();
                }
            };
        }

        /** A whole number from {@code lo} to {@code hi}, both included. */
        public int roll(String label, int lo, int hi) {
            return (int) draw(label, lo, hi, null);
        }

        /** The same for a range of up to 2^53 values. */
        public long roll(String label, long lo, long hi) {
            return draw(label, lo, hi, null);
        }

        /** True {@code n} times in {@code d}. Exact odds follow two branches for it. */
        public boolean chance(String label, long n, long d) {
            return draw(label, 0, d - 1, 0 < n && n < d ? List.of(n) : List.of()) < n;
        }

        /** An index into the weights, in proportion to them. None is negative, and one positive. */
        public int pick(String label, long... weights) {
            long[] sums = new long[weights.length];
            long total = 0;
            for (int i = 0; i < weights.length; i++) {
                require(weights[i] >= 0, "the pick", label, "has a negative weight");
                total = Math.addExact(total, weights[i]);
                sums[i] = total;
            }
            long end = total;
            Long[] cuts = LongStream.of(sums).filter(sum -> 0 < sum && sum < end).distinct()
                    .boxed().toArray(Long[]::new);
            long value = draw(label, 0, total - 1, List.of(cuts));
            return Weights.indexAbove(weights, value);
        }

        /** The same for weights that may be decimals. */
        public int pick(String label, double... weights) {
            return pick(label, Weights.read("the pick", label, weights));
        }

        /**
         * Calls a function whose dice matter only through its result.
         *
         * <p>That depends on the name, the arguments and those dice alone, and all are values.
         * Exact odds then follow one branch for each result. A pool makes no choice, and ends no
         * step.
         */
        public <R> R pool(String name, Supplier<R> function) {
            return callPool(name, function);
        }

        /** The same with an argument. */
        public <A, R> R pool(String name, Function<A, R> function, A a) {
            return callPool(name, () -> function.apply(a), a);
        }

        /** The same with two. */
        public <A, B, R> R pool(String name, BiFunction<A, B, R> function, A a, B b) {
            return callPool(name, () -> function.apply(a, b), a, b);
        }

        /** The same with three. Put any more in a list or a map. */
        public <A, B, C, R> R pool(String name, TriFunction<A, B, C, R> function, A a, B b, C c) {
            return callPool(name, () -> function.apply(a, b, c), a, b, c);
        }

        private <R> R callPool(String name, Supplier<R> function, Object... arguments) {
            if (bot != null || finished.size() == steps.size()) {
                return function.get();
            }
            markPool(name, String.valueOf(name), arguments);
            R result;
            boolean hasReturned = false;
            pools.add(name);
            try {
                result = function.get();
                hasReturned = true;
            } finally {
                pools.remove(pools.size() - 1);
                if (!hasReturned) {
                    markPool(name);
                }
            }
            markPool(name, result);
            return result;
        }

        private void markPool(String name, Object... values) {
            if (!wantsPools) {
                return;
            }
            List<Object> mark = new ArrayList<>(List.of(stepInHand(), draws.size()));
            Collections.addAll(mark, values);
            try {
                poolMarks.add(Json.copy(mark, 0));
            } catch (IllegalArgumentException | ArithmeticException cause) {
                throw noteMisuse("in the pool \"" + name + "\", " + cause.getMessage());
            }
        }

        private RuntimeException noteMisuse(String message) {
            if (misuse == null) {
                misuse = new IllegalStateException(message);
                misuseStep = stepInHand();
            }
            return misuse;
        }

        private String insidePool() {
            return " inside the pool \"" + pools.get(pools.size() - 1) + '"';
        }

        /**
         * A player's decision among the legal options, which are values.
         *
         * <p>If the step's input has {@code name}, that is the choice, and one that is not among
         * the options rejects the step. Otherwise the kit picks evenly, whatever their order.
         */
        public <T> T choose(String name, Collection<? extends T> options) {
            return decide(name, options, null, null);
        }

        /** The same, but the kit picks in proportion to the weights, one for each option. */
        public <T> T choose(String name, Collection<? extends T> options, double... weights) {
            return decide(name, options, weights, null);
        }

        /**
         * The same, but the kit asks a bot, which gets the options and returns one. What a bot
         * rolls, chooses, notes or gives as an outcome is no part of the game.
         */
        public <T> T choose(String name, Collection<? extends T> options,
                Function<List<T>, T> player) {
            return decide(name, options, null, player);
        }

        private <T> T decide(String name, Collection<? extends T> options, double[] weights,
                Function<List<T>, T> player) {
            require(!options.isEmpty(), "the choice", name, "has no options");
            require(finished.size() < steps.size(), "the choice", name, "is after the last step");
            TreeMap<Object, T> byValue = new TreeMap<>(Json::compare);
            listed(name, options).forEach(option -> byValue.put(Json.copy(option, 0), option));
            List<Object> ordered = new ArrayList<>(byValue.keySet());
            if (bot != null) {
                return byValue.get(ordered.get(weights == null ? roll(name, 0, ordered.size() - 1)
                        : pick(name, Weights.ofOptions(name, options, weights))));
            }
            if (!pools.isEmpty()) {
                throw noteMisuse("the choice \"" + name + "\" is made" + insidePool());
            }
            require(chosen.add(name), "the choice", name, "is asked for twice in one step");
            List<?> place = List.of(stepInHand(), name);
            Object value;
            if (step().fields.containsKey(name)) {
                value = Json.copy(step().get(name), 0);
                if (!byValue.containsKey(value)) {
                    report("choices", name, ordered, draws.size());
                    throw new Reject(name + ": " + Json.text(value) + " is not among the options");
                }
            } else if (preferred.containsKey(place)) {
                value = Json.copy(preferred.get(place), 0);
                value = byValue.containsKey(value) ? value : ordered.get(0);
            } else if (player != null && !isEven) {
                value = ask(name, () -> player.apply(new ArrayList<>(options)), byValue.keySet());
            } else if (weights != null && !isEven) {
                long[] shares = Weights.ofOptions(name, options, weights);
                report("weights", name, Json.copy(shares, 0));
                long share = below(LongStream.of(shares).sum(), seed, name, N_OF_A_CHOICE);
                value = ordered.get(Weights.indexAbove(shares, share));
            } else {
                value = ordered.get((int) below(ordered.size(), seed, name, N_OF_A_CHOICE));
            }
            report("choices", name, ordered, draws.size(), value);
            return byValue.get(value);
        }

        /** Runs a bot with its own dice, and gives a copy of its answer. */
        private Object ask(String name, Supplier<?> player, Set<Object> options) {
            var call = new BotCall(name);
            bot = call;
            try {
                Object answer = Json.copy(player.get(), 0);
                if (!options.contains(answer)) {
                    throw new IllegalArgumentException("it returned " + Json.text(answer)
                            + ", which is not among the options");
                }
                bot = null;
                return answer;
            } catch (Reject rejection) {
                var failure = new IllegalStateException(
                        "it refused the step: " + rejection.getMessage());
                call.failure = failure;
                throw failure;
            } catch (Exception | AssertionError | LinkageError | StackOverflowError failure) {
                call.failure = failure;
                throw failure;
            } finally {
                report("bots", name, call.rolls);
            }
        }

        /** All of the options; or in a brief reply, the last that is the preferred one. */
        private <T> Collection<? extends T> listed(String name, Collection<? extends T> options) {
            List<?> place = List.of(stepInHand(), name);
            Collection<? extends T> listed = options;
            if (isBrief && bot == null && preferred.containsKey(place)
                    && !step().fields.containsKey(name)) {
                Object wanted = Json.copy(preferred.get(place), 0);
                for (T option : options) {
                    if (Json.isCopiedAs(option, wanted)) {
                        listed = Collections.singleton(option);
                    }
                }
            }
            return listed;
        }

        /** A line of narration for this step. It is shown with examples, and never compared. */
        public void note(String text) {
            if (bot == null) {
                report("notes", String.valueOf(text));
            }
        }

        /**
         * The supplier gives the {@code given} from which the game would go on after the step just
         * played. It is called only when ruletrace asks.
         */
        public void state(Supplier<? extends Map<String, ?>> supplier) {
            if (bot == null) {
                save = supplier;
            }
        }

        /** Ends the step in hand. The outcome is copied at once. */
        public void outcome(Map<String, ?> outcome) {
            if (bot != null) {
                return;
            }
            if (finished.size() == steps.size()) {
                throw new IllegalStateException("an outcome comes after the last step");
            } else if (!pools.isEmpty()) {
                throw noteMisuse("a step ends" + insidePool());
            }
            Object copy = Json.copy(Objects.requireNonNull(outcome, "the outcome"), 0);
            if (save != null && savedSteps.contains(stepInHand())) {
                report("states", Json.copy(save.get(), 0, true));
            }
            finished.add(Map.of("draws", draws, "outcome", copy));
            finishedMarks = poolMarks.size();
            dice.step = stepInHand();
            draws = new ArrayList<>();
            counts.clear();
            chosen.clear();
        }

        /** The last item of each entry, by the items before it. */
        private static Map<List<?>, Object> index(Input request, String key) {
            Map<List<?>, Object> values = new HashMap<>();
            for (List<?> entry : request.getList(key, List.class)) {
                values.put(entry.subList(0, entry.size() - 1), entry.get(entry.size() - 1));
            }
            return values;
        }

        private static void require(boolean holds, String call, String label, String mistake) {
            if (!holds) {
                throw new IllegalArgumentException(call + " \"" + label + "\" " + mistake);
            }
        }

        private static long mix(long input) {
            long z = (input ^ input >>> 30) * 0xbf58476d1ce4e5b9L;
            z = (z ^ z >>> 27) * 0x94d049bb133111ebL;
            return z ^ z >>> 31;
        }

        private long below(long span, long stream, String label, long n) {
            long hash = 0xcbf29ce484222325L;
            for (byte unit : label.getBytes(UTF_8)) {
                hash = (hash ^ Byte.toUnsignedLong(unit)) * 0x100000001b3L;
            }
            long place = (offset + stepInHand()) << 32 | n;
            long key = mix(mix(mix(stream + 0x9e3779b97f4a7c15L) ^ hash) + place);
            return Math.multiplyHigh(key, span) + (key < 0 ? span : 0); // the key is unsigned
        }

        private long draw(String label, long lo, long hi, List<Long> cuts) {
            if (lo > hi || Long.compareUnsigned(hi - lo, MAX_SPAN) >= 0) {
                throw new IllegalArgumentException("the roll \"" + label + "\" has the range "
                        + lo + ".." + hi + ", which is empty or too wide");
            }
            if (bot != null) {
                return lo + below(hi - lo + 1, seed ^ BOT_SEED_MASK, bot.name, bot.rolls++);
            }
            require(finished.size() < steps.size(), "the roll", label, "is after the last step");
            if (++drawCount > MAX_DRAWS) {
                throw new IllegalStateException(
                        "more than " + MAX_DRAWS + " draws in one scenario");
            }
            long n = counts.merge(label, 1L, Long::sum) - 1;
            Long pinned = (Long) forced.get(List.of(stepInHand(), label, n));
            long value = pinned != null && lo <= pinned && pinned <= hi
                    ? pinned : lo + below(hi - lo + 1, seed, label, n);
            draws.add(cuts == null
                    ? List.of(label, lo, hi, value) : List.of(label, lo, hi, value, cuts));
            return value;
        }

        private long rollForStandIn(long lo, long hi) {
            return roll(bot == null ? callerName() : bot.name, lo, hi);
        }

        private long stepInHand() {
            return Math.min(finished.size(), steps.size() - 1);
        }

        private void report(String key, Object... items) {
            List<Object> entry = new ArrayList<>(Arrays.asList(items));
            entry.add(0, stepInHand());
            lists.computeIfAbsent(key, absent -> new ArrayList<>()).add(entry);
        }

        private void run(Rule rule, Input given) {
            try {
                rule.play(given, this);
                end();
                reportSteps();
            } catch (Reject rejection) {
                reportSteps();
                reply.put("rejected", String.valueOf(rejection.getMessage()));
            } catch (Exception | AssertionError | LinkageError | StackOverflowError failure) {
                fail("", failure);
            }
            if (bot != null && bot.failure != null) {
                fail("the bot of the choice \"" + bot.name + "\" failed: ", bot.failure);
            }
            if (misuse != null) {
                fail("", misuse);
                reply.put("step", misuseStep);
            }
            reply.putAll(lists);
            if (dice.unsaved != null) {
                reply.put("unsaved", dice.unsaved);
            }
        }

        /** A refused step is listed if it has rolled. */
        private void reportSteps() {
            if (!draws.isEmpty()) {
                finished.add(Map.of("draws", draws));
                finishedMarks = poolMarks.size();
            }
            reply.put("steps", finished);
            if (finishedMarks > 0) {
                reply.put("pools", poolMarks.subList(0, finishedMarks));
            }
        }

        private void fail(String preface, Throwable failure) {
            var trace = new StringWriter();
            failure.printStackTrace(new PrintWriter(trace));
            reply.keySet().retainAll(Set.of("id"));
            reply.put("error", preface + trace.toString().strip());
            reply.put("step", stepInHand());
            reply.put("site", site(failure));
        }

        private void end() {
            if (finished.isEmpty()) {
                outcome(Map.of());
            }
            if (!draws.isEmpty() || !chosen.isEmpty()) {
                throw new IllegalStateException("the rule rolled or chose after its last outcome");
            }
            if (finished.size() < steps.size() || !goesOn && savedSteps.contains(stepInHand())) {
                reply.put("done", true);
            }
        }
    }

    /** One call of a bot. */
    private static final class BotCall {
        private final String name;
        private long rolls;
        private Throwable failure;

        BotCall(String name) {
            this.name = name;
        }
    }

    /** Turns weights into whole numbers, by the steps that the specification gives. */
    private static final class Weights {
        /** Their sum is 1 to 2^53. */
        static long[] read(String call, String label, double[] weights) {
            boolean hasDecimals = false;
            double room = MAX_SPAN;
            for (double weight : weights) {
                Play.require(weight >= 0 && Double.isFinite(weight), call, label,
                        "has a weight that is negative or not finite");
                hasDecimals |= weight % 1 != 0;
                room -= weight;
            }
            if (hasDecimals) {
                return scaleDecimals(weights);
            }
            Play.require(0 <= room && room < MAX_SPAN, call, label,
                    "has weights that add up to 0 or to more than 2^53");
            return Arrays.stream(weights).mapToLong(weight -> (long) weight).toArray();
        }

        /** Those of a choice's sorted, distinct options. */
        static long[] ofOptions(String name, Collection<?> options, double[] weights) {
            Play.require(weights.length == options.size(), "the choice", name,
                    "needs one weight for each option");
            Iterator<Long> whole = LongStream.of(read("the choice", name, weights)).iterator();
            Map<Object, Long> sums = new TreeMap<>(Json::compare);
            options.forEach(option -> sums.merge(Json.copy(option, 0), whole.next(), Long::sum));
            return sums.values().stream().mapToLong(sum -> sum).toArray();
        }

        /** The index of the first weight whose running sum is above the value. */
        static int indexAbove(long[] weights, long value) {
            int index = 0;
            for (long rest = value; rest >= weights[index]; index++) {
                rest -= weights[index];
            }
            return index;
        }

        static long gcd(long a, long b) {
            return b == 0 ? a : gcd(b, a % b);
        }

        private static long[] scaleDecimals(double[] weights) {
            double scale = 1;
            while (!fits(weights, scale)) {
                scale /= 10;
            }
            while (!isExact(weights, scale) && fits(weights, scale * 10)) {
                scale *= 10;
            }
            long divisor = rounded(weights, scale).reduce(0, Weights::gcd);
            return rounded(weights, scale).map(whole -> whole / divisor).toArray();
        }

        private static long round(double weight, double scale) {
            return weight == 0 ? 0 : Math.max(1, (long) (Math.min(weight * scale, MAX_SPAN) + 0.5));
        }

        private static LongStream rounded(double[] weights, double scale) {
            return Arrays.stream(weights).mapToLong(weight -> round(weight, scale));
        }

        private static boolean fits(double[] weights, double scale) {
            return rounded(weights, scale).asDoubleStream().reduce(0, Double::sum) < MAX_SPAN;
        }

        private static boolean isExact(double[] weights, double scale) {
            return Arrays.stream(weights).allMatch(each -> round(each, scale) / scale == each);
        }
    }

    private static boolean isTheGames(String className) {
        return !className.startsWith(Ruletrace.class.getName()) && !className.startsWith("java.")
                && !className.startsWith("jdk.") && !className.startsWith("sun.");
    }

    /** The type of a failure, and the innermost line of the game's, named from its package down. */
    private static String site(Throwable failure) {
        String type = failure.getClass().getSimpleName();
        for (StackTraceElement frame : failure.getStackTrace()) {
            String owner = frame.getClassName();
            if (isTheGames(owner)) {
                String folder = owner.substring(0, owner.lastIndexOf('.') + 1).replace('.', '/');
                return type + " at " + folder + frame.getFileName() + ':' + frame.getLineNumber();
            }
        }
        return type;
    }

    private static String callerName() {
        return StackWalker.getInstance().walk(frames -> frames
                .filter(frame -> isTheGames(frame.getClassName()))
                .map(StackWalker.StackFrame::getMethodName)
                .filter(name -> !name.startsWith("lambda$"))
                .findFirst().orElse("random"));
    }

    /** A fraction from 0 to 1, as far as it is drawn: which of some equal cells it lies in. */
    private static final class Fraction {
        private long cell;
        private long cells;
        private long step;
    }

    /**
     * Where the stand-ins draw, and what they drew from each state that they could come to again.
     *
     * <p>A state is a number, and each call leads to the next. It stands for a fraction, which a
     * call scales to its range. A generator has no state until it is seeded or serialized.
     * A bot draws from its own stream, and moves no state. Its copies keep theirs, since the game
     * may be restored from one.
     */
    private static final class Dice {
        private static final long NO_STATE = Long.MIN_VALUE;
        private static final Dice IDLE = fixed(0);
        private static final ClassValue<Dice> OF_CLASS = new ClassValue<>() {
            @Override
            protected Dice computeValue(Class<?> type) {
                return fixed(Play.mix(type.getName().hashCode()));
            }
        };
        private static final StackWalker WALKER =
                StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

        private final LongBinaryOperator draw;
        private final Map<Random, Long> states = new WeakHashMap<>();
        private final Map<Long, Long> seededIn = new HashMap<>();
        private final Map<Long, Fraction> fractions = new HashMap<>();
        private long origin;
        private long step;
        private String unsaved; // why the game has state that no save holds

        Dice(LongBinaryOperator draw) {
            this.draw = draw;
        }

        private static Dice fixed(long seed) {
            var real = new Random(seed);
            return new Dice((lo, hi) -> lo + Math.floorMod(real.nextLong(), hi - lo + 1));
        }

        /**
         * A class is initialized in whichever scenario first uses it, and classes in any order. So
         * the initializer of each has dice of its own.
         */
        static Dice inHand() {
            if (playInHand == null) {
                return IDLE;
            }
            return WALKER.walk(frames -> frames
                    .takeWhile(frame -> frame.getDeclaringClass() != Ruletrace.class)
                    .filter(frame -> "<clinit>".equals(frame.getMethodName()))
                    .findFirst().map(frame -> OF_CLASS.get(frame.getDeclaringClass()))
                    .orElse(playInHand.dice));
        }

        private boolean servesABot() {
            return playInHand != null && playInHand.bot != null && playInHand.dice == this;
        }

        void seed(Random generator, long seed) {
            if (servesABot()) {
                return;
            }
            states.put(generator, Play.mix(seed));
            if (seededIn.computeIfAbsent(seed, first -> step) < step) {
                unsaved = "it seeds its generator again with a seed of an earlier step";
            }
        }

        long getState(Random generator) {
            return servesABot() ? states.getOrDefault(generator, NO_STATE)
                    : states.computeIfAbsent(generator, unseeded -> Play.mix(--origin));
        }

        void setState(Random generator, long state) {
            if (state != NO_STATE) {
                states.put(generator, state);
                // A loaded state came from another origin, and ours must not meet it.
                origin += servesABot() ? 0 : state;
            }
        }

        long roll(Random generator, long lo, long hi) {
            Long state = servesABot()
                    ? null : states.computeIfPresent(generator, (seeded, before) -> before + 1);
            if (state == null) {
                return draw.applyAsLong(lo, hi);
            }
            Fraction fraction = fractions.get(state);
            if (fraction == null) {
                fraction = new Fraction();
                fraction.cell = draw.applyAsLong(lo, hi) - lo;
                fraction.cells = hi - lo + 1;
                fraction.step = step;
                fractions.put(state, fraction);
                return lo + fraction.cell;
            }
            if (fraction.step < step && unsaved == null) {
                unsaved = "its generator gives values of an earlier step again";
            }
            return lo + scale(fraction, hi - lo + 1);
        }

        /** A fraction that was drawn before, as one of {@code span} values. */
        private long scale(Fraction fraction, long span) {
            long divisor = Weights.gcd(span, fraction.cells);
            long parts = Math.min(span / divisor, MAX_SPAN / fraction.cells);
            if (parts > 1) {
                fraction.cell = fraction.cell * parts + draw.applyAsLong(0, parts - 1);
                fraction.cells *= parts;
            }
            return Math.min((long) (fraction.cell / ((double) fraction.cells / span)), span - 1);
        }
    }

    /**
     * A {@link Random} that draws from the scenario in hand, so one instance serves them all.
     *
     * <p>Each draw is labelled with the calling method's name. Outside a scenario, and in a static
     * initializer, every process gets the same sequence. The first use of a seed changes nothing.
     * After the same seed again, or in a serialized copy, the same calls give the same values.
     */
    public static final class ScenarioRandom extends Random {
        private static final long serialVersionUID = 2;
        private static final long SEED_MASK = (1L << 48) - 1; // all that Random uses of a seed

        private final boolean isMade; // Random's constructor calls setSeed

        /** In place of {@code new Random()}. */
        public ScenarioRandom() {
            super(0); // and not the clock, which would show in its serialized form
            isMade = true;
        }

        /** In place of {@code new Random(seed)}. */
        public ScenarioRandom(long seed) {
            this();
            setSeed(seed);
        }

        @Override
        public void setSeed(long seed) {
            if (isMade) {
                Dice.inHand().seed(this, seed & SEED_MASK);
            }
        }

        private void writeObject(ObjectOutputStream out) throws IOException {
            out.defaultWriteObject();
            out.writeLong(Dice.inHand().getState(this));
        }

        private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
            in.defaultReadObject();
            Dice.inHand().setState(this, in.readLong());
        }

        private long roll(long lo, long hi) {
            return Dice.inHand().roll(this, lo, hi);
        }

        @Override
        protected int next(int bits) {
            return (int) roll(0, (1L << bits) - 1);
        }

        @Override
        public int nextInt(int bound) {
            return nextInt(0, bound);
        }

        /** Overrides the method that {@link Random} has from Java 17 on. */
        public int nextInt(int origin, int bound) {
            if (origin >= bound) {
                throw new IllegalArgumentException("bound must be greater than " + origin);
            }
            return (int) roll(origin, bound - 1L);
        }

        @Override
        public double nextDouble() {
            return roll(0, MAX_SPAN - 1) / (double) MAX_SPAN;
        }

        @Override
        public double nextGaussian() {
            // Random keeps a spare value, which would pass from one scenario to the next.
            return StrictMath.sqrt(-2 * StrictMath.log(1 - nextDouble()))
                    * StrictMath.cos(2 * Math.PI * nextDouble());
        }
    }

    /** Copies, orders and writes values. */
    private static final class Json {
        private static final List<Class<?>> ORDER =
                List.of(Boolean.class, Number.class, String.class, List.class, Map.class);
        private static final Class<?> MAP_OF = Map.of().getClass();

        /** A copy in which keys are sorted, and every whole number that fits is a Long. */
        static Object copy(Object value, int depth) {
            return copy(value, depth, false);
        }

        /** The same, or with each map in its own order. That of Map.of differs between runs. */
        static Object copy(Object value, int depth, boolean keepsOrder) {
            if (depth > MAX_DEPTH) {
                throw new IllegalArgumentException("a value is nested more than 64 deep");
            } else if (value == null || value instanceof Boolean) {
                return value;
            } else if (value instanceof Number) {
                return number((Number) value);
            } else if (value instanceof Enum) {
                return ((Enum<?>) value).name();
            } else if (value instanceof CharSequence || value instanceof Character) {
                return wellFormed(value.toString());
            } else if (value instanceof Map) {
                Map<String, Object> fields = keepsOrder && !MAP_OF.isInstance(value)
                        ? new LinkedHashMap<>() : new TreeMap<>(Json::compareText);
                ((Map<?, ?>) value).forEach(
                        (key, item) -> fields.put(key(key), copy(item, depth + 1, keepsOrder)));
                return fields;
            }
            Object array = value instanceof List ? ((List<?>) value).toArray() : value;
            if (!array.getClass().isArray()) {
                throw new IllegalArgumentException(value.getClass().getName() + " is not JSON");
            }
            List<Object> items = new ArrayList<>();
            for (int i = 0; i < Array.getLength(array); i++) {
                items.add(copy(Array.get(array, i), depth + 1, keepsOrder));
            }
            return items;
        }

        /** Whether the value's copy would equal this one. It stops at a difference. */
        static boolean isCopiedAs(Object value, Object copy) {
            if (value instanceof String) {
                return value.equals(copy);
            } else if (value instanceof Map && copy instanceof Map) {
                Map<?, ?> fields = (Map<?, ?>) copy;
                for (Map.Entry<?, ?> field : ((Map<?, ?>) value).entrySet()) {
                    if (!isCopiedAs(field.getValue(), fields.get(key(field.getKey())))) {
                        return false;
                    }
                }
            } else if (value instanceof List && copy instanceof List) {
                Iterator<?> items = ((List<?>) copy).iterator();
                for (Object item : (List<?>) value) {
                    if (!items.hasNext() || !isCopiedAs(item, items.next())) {
                        return false;
                    }
                }
            }
            return Objects.equals(copy(value, 0), copy);
        }

        private static String key(Object key) {
            Object text = copy(key, 0);
            if (!(text instanceof String)) {
                throw new IllegalArgumentException("the key " + key + " is not text");
            }
            return (String) text;
        }

        private static String wellFormed(String text) {
            if (text.codePoints().anyMatch(c -> Character.getType(c) == Character.SURROGATE)) {
                throw new IllegalArgumentException("text holds half a surrogate pair");
            }
            return text;
        }

        private static Object number(Number number) {
            if (number instanceof Double || number instanceof Float) {
                double real = number instanceof Float ? widen((Float) number) : (Double) number;
                if (!Double.isFinite(real)) {
                    throw new IllegalArgumentException(real + " is not JSON");
                } else if (real == Math.rint(real) && -0x1p63 <= real && real < 0x1p63) {
                    return (long) real;
                }
                return real;
            } else if (number instanceof Long || number instanceof Integer) {
                return number.longValue();
            }
            return new BigInteger(number.toString()).longValueExact();
        }

        /** The shortest decimal that reads back as the same float, so that 0.3 stays 0.3. */
        private static double widen(float narrow) {
            // Float.toString gives a digit too many for some numbers before Java 19.
            for (int digits = 1; Float.isFinite(narrow); digits++) {
                var precision = new MathContext(digits, RoundingMode.HALF_EVEN);
                double wide = new BigDecimal(narrow, precision).doubleValue();
                if ((float) wide == narrow) {
                    return wide;
                }
            }
            return narrow;
        }

        /** Orders copies as the protocol orders options. */
        static int compare(Object a, Object b) {
            if (rank(a) != rank(b) || a == null) {
                return rank(a) - rank(b);
            } else if (a instanceof Boolean) {
                return ((Boolean) a).compareTo((Boolean) b);
            } else if (a instanceof String) {
                return compareText((String) a, (String) b);
            } else if (a instanceof Long && b instanceof Long) {
                return ((Long) a).compareTo((Long) b);
            } else if (a instanceof Number) {
                // Only 2^63 ties with a Long, and it is the greater.
                int order = Double.compare(((Number) a).doubleValue(), ((Number) b).doubleValue());
                return order != 0 ? order : Boolean.compare(b instanceof Long, a instanceof Long);
            }
            return Arrays.compare(parts(a), parts(b), Json::compare);
        }

        private static int rank(Object value) {
            int rank = ORDER.size() - 1;
            while (rank >= 0 && !ORDER.get(rank).isInstance(value)) {
                rank--;
            }
            return rank;
        }

        private static Object[] parts(Object value) {
            if (value instanceof List) {
                return ((List<?>) value).toArray();
            }
            return ((Map<?, ?>) value).entrySet().stream()
                    .map(field -> Arrays.asList(field.getKey(), field.getValue())).toArray();
        }

        private static int compareText(String a, String b) {
            return Arrays.compareUnsigned(a.getBytes(UTF_8), b.getBytes(UTF_8));
        }

        static String text(Object value) {
            var out = new StringBuilder();
            write(value, out);
            return out.toString();
        }

        static void write(Object value, StringBuilder out) {
            String comma = "";
            if (value instanceof String) {
                quote((String) value, out);
            } else if (value instanceof List) {
                out.append('[');
                for (Object item : (List<?>) value) {
                    write(item, out.append(comma));
                    comma = ",";
                }
                out.append(']');
            } else if (value instanceof Map) {
                out.append('{');
                for (Map.Entry<?, ?> field : ((Map<?, ?>) value).entrySet()) {
                    write(field.getKey(), out.append(comma));
                    write(field.getValue(), out.append(':'));
                    comma = ",";
                }
                out.append('}');
            } else {
                out.append(value);
            }
        }

        private static void quote(String text, StringBuilder out) {
            out.append('"');
            for (char c : text.toCharArray()) {
                if (c < ' ') {
                    out.append(String.format("\\u%04x", (int) c));
                } else {
                    out.append(c == '"' || c == '\\' ? "\\" : "").append(c);
                }
            }
            out.append('"');
        }
    }

    /** Reads a request. ruletrace wrote it, so it is well formed. */
    private static final class Parser {
        private final String text;
        private int at;

        Parser(String text) {
            this.text = text;
        }

        Object value() {
            if (take('"')) {
                return string();
            } else if (take('[')) {
                List<Object> items = new ArrayList<>();
                while (!take(']')) {
                    items.add(value());
                }
                return items;
            } else if (take('{')) {
                Map<String, Object> fields = new LinkedHashMap<>();
                while (!take('}')) {
                    fields.put((String) value(), value());
                }
                return new Input(fields);
            }
            int start = at;
            do {
                at++;
            } while (",]} ".indexOf(text.charAt(at)) < 0);
            return word(text.substring(start, at));
        }

        /** Passes over separators, and then over {@code mark} if that is next. */
        private boolean take(char mark) {
            while (",: \t".indexOf(text.charAt(at)) >= 0) {
                at++;
            }
            boolean isNext = text.charAt(at) == mark;
            at += isNext ? 1 : 0;
            return isNext;
        }

        private static Object word(String word) {
            if (Character.isLetter(word.charAt(0))) {
                return "null".equals(word) ? null : Boolean.valueOf(word);
            }
            try {
                return Long.valueOf(word);
            } catch (NumberFormatException notAnInteger) {
                return Double.valueOf(word);
            }
        }

        private String string() {
            var out = new StringBuilder();
            for (char c = text.charAt(at++); c != '"'; c = text.charAt(at++)) {
                if (c != '\\') {
                    out.append(c);
                } else if (text.charAt(at) == 'u') {
                    out.append((char) Integer.parseInt(text, at + 1, at + 5, 16));
                    at += 5;
                } else {
                    out.append("\"\\/\b\f\n\r\t".charAt("\"\\/bfnrt".indexOf(text.charAt(at++))));
                }
            }
            return out.toString();
        }
    }
}
