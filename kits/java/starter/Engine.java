import java.io.IOException;
import java.util.List;
import java.util.Map;
import ruletrace.Ruletrace;
import ruletrace.Ruletrace.Input;
import ruletrace.Ruletrace.Play;

/** A small engine to start from. Make the rule call your game, and give the game these dice. */
final class Engine {
    /** Gives an outcome for each step. A rule of one step needs no loop. */
    static void duel(Input given, Play play) {
        int hp = given.getInt("hp", 10);
        int accuracy = given.getInt("accuracy", 75);

        for (Input step : play.steps()) {
            // The step's own move, or else a fair pick.
            String move = play.choose("move", List.of("strike", "wait"));
            if (move.equals("strike") && play.chance("hit", accuracy, 100)) {
                hp = Math.max(0, hp - play.roll("damage", 1, 6));
            }
            play.outcome(Map.of("hp", hp));
            if (hp == 0) {
                return; // the duel is over
            }
        }
    }

    public static void main(String[] arguments) throws IOException {
        new Ruletrace("my-game", "0.1.0").rule("duel", Engine::duel).serve();
    }
}
