import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import ruletrace.Ruletrace;
import ruletrace.Ruletrace.Input;
import ruletrace.Ruletrace.Play;

/** The engine of the conformance suite. docs/new-kit.md says what it must do. */
final class Engine {
    static double[] decimals(Input call) {
        return call.getList("weights", Number.class).stream().mapToDouble(Number::doubleValue)
                .toArray();
    }

    static Object choose(String name, Input call, Play play, List<Object> results) {
        List<Object> listed = call.getList("value", Object.class);
        if (!call.containsKey("bot")) {
            return call.containsKey("weights")
                    ? play.choose(name, listed, decimals(call)) : play.choose(name, listed);
        } else if (call.containsKey("weights")) {
            throw new IllegalArgumentException(name + ": no call takes both");
        }
        return play.choose(name, listed, options -> {
            performAll(call.getList("bot", Input.class), play, results);
            int index = call.getInt("index", 0);
            return index < options.size() ? options.get(index) : "no option";
        });
    }

    static Object pool(String name, Input call, Play play, List<Object> results) {
        UnaryOperator<Object> echo = value -> {
            performAll(call.getList("calls", Input.class), play, results);
            return value;
        };
        return call.containsKey("value") ? play.pool(name, echo, call.get("value"))
                : play.pool(name, () -> echo.apply(null));
    }

    static List<Integer> add(List<Integer> items, int item) {
        items.add(item);
        return items;
    }

    static int sum(Play play, String name, int count, int faces) {
        return play.pool(name,
                (n, hi) -> n == 0 ? 0 : play.roll(name, 1, hi) + sum(play, name, n - 1, hi),
                count, faces);
    }

    static Object misusePool(String name, Input call, Play play) {
        if (!call.containsKey("n")) {
            play.pool(name, () -> {
                play.outcome(Map.of());
                return 0;
            });
        } else if (call.getInt("n", 0) == 1) {
            play.pool(name, argument -> 0, Double.NaN);
        } else {
            play.pool(name, () -> Double.NaN);
        }
        return null;
    }

    static void attempt(Input call, Play play, List<Object> results) {
        try {
            performAll(call.getList("calls", Input.class), play, results);
        } catch (IllegalStateException thrown) {
            // and the game goes on
        }
    }

    static void performAll(List<Input> calls, Play play, List<Object> results) {
        calls.forEach(call -> results.add(perform(call, play, results)));
    }

    static Object perform(Input call, Play play, List<Object> results) {
        String text = call.getString("text", "");
        switch (call.getString("call", "")) {
            case "roll":
                return play.roll(text, call.getLong("lo", 0), call.getLong("hi", 0));
            case "chance":
                return play.chance(text, call.getLong("n", 0), call.getLong("d", 0));
            case "pick":
                return play.pick(text,
                        call.getList("weights", Long.class).stream().mapToLong(w -> w).toArray());
            case "pick-decimal":
                return play.pick(text, decimals(call));
            case "choose":
                return choose(text, call, play, results);
            case "pool":
                return pool(text, call, play, results);
            case "pool-list":
                return add(play.pool(text, items -> add(items, 1), new ArrayList<Integer>()), 2);
            case "pool-sum":
                return sum(play, text, call.getInt("n", 0), call.getInt("hi", 0));
            case "pool-nan":
            case "pool-outcome":
                return misusePool(text, call, play);
            case "try":
                attempt(call, play, results);
                return null;
            case "echo":
                return call.get("value");
            case "seed":
                return String.format("%016x", play.seed());
            case "nan":
                return Double.NaN;
            case "note":
                play.note(text);
                return null;
            case "print":
                System.out.print(text);
                return null;
            case "reject":
                throw new Ruletrace.Reject(text);
            case "fail":
                throw new IllegalStateException(text);
            default:
                throw new IllegalStateException(text);
        }
    }

    static void script(Input given, Play play) {
        var played = new AtomicLong(given.getLong("played", 0));
        play.state(() -> Map.of("played", played));
        performAll(given.getList("calls", Input.class), play, new ArrayList<>());
        for (Input step : play.steps()) {
            List<Object> results = new ArrayList<>();
            performAll(step.getList("calls", Input.class), play, results);
            played.incrementAndGet();
            if (!step.getBoolean("silent", false)) {
                play.outcome(Map.of("results", results));
            }
            if (step.getBoolean("last", false)) {
                return;
            }
        }
    }

    static List<Object> swing(Random random) {
        return List.of(3 + random.nextInt(6), random.nextInt(4), random.nextDouble());
    }

    public static void main(String[] arguments) throws IOException {
        var random = new Ruletrace.ScenarioRandom();
        var engine = new Ruletrace("conformance", "1.0")
                .rule("once@2e", (given, play) -> play.outcome(Map.of("x", play.roll("d", 1, 6))))
                .rule("script", Engine::script)
                .rule("bots", Engine::script)
                .rule("pools", Engine::script)
                .rule("exceptions", Engine::script)
                .rule("stand-in", (given, play) -> play.outcome(Map.of("x", swing(random))));
        (System.getenv("OWN_DICE") == null ? engine : engine.ownDice()).serve();
    }
}
