import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;

/**
 * A Tractor bot: one JSON request a line on stdin, one reply a line on stdout.
 *
 * <p>Each method returns cards, such as ["TH", "TH"]. Every entry of the request's "options" is legal.
 * System.err writes to the bot's log.
 */
public class Main {
    private final Random random = new Random();
    /** From bot.toml, anew in each game. */
    private double boldness;

    /** Show cards to name trumps, or return no cards to pass. The pass is the first option. */
    List<String> declare(Json request) {
        List<Json> options = request.get("options").items();
        return options.get(random.nextDouble() < boldness ? options.size() - 1 : 0).texts();
    }

    /** Put down any 8 cards of the request's "hand". The first option is a sensible choice. */
    List<String> bury(Json request) {
        return firstOption(request);
    }

    /** Lead if the request's "trick" is empty, else follow. */
    List<String> play(Json request) {
        return randomOption(request);
    }

    List<String> answer(Json request) {
        switch (request.get("type").text()) {
            case "start":
                random.setSeed(request.get("seed").integer());
                boldness = request.get("params").get("boldness").numberOr(0.5);
                return Collections.emptyList();
            case "declare":
                return declare(request);
            case "bury":
                return bury(request);
            case "play":
                return play(request);
            default:
                return firstOption(request);
        }
    }

    private List<String> firstOption(Json request) {
        return request.get("options").items().get(0).texts();
    }

    private List<String> randomOption(Json request) {
        List<Json> options = request.get("options").items();
        return options.get(random.nextInt(options.size())).texts();
    }

    public static void main(String[] args) throws IOException {
        Main bot = new Main();
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line; (line = input.readLine()) != null; ) {
            Json request = Json.parse(line);
            String cards = bot.answer(request).stream().map(card -> '"' + card + '"').collect(Collectors.joining(","));
            System.out.println("{\"id\":" + request.get("id").integer() + ",\"cards\":[" + cards + "]}");
            System.out.flush();
        }
    }
}
