package muslin.cli.bench;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import muslin.cli.harness.Browser;
import muslin.cli.harness.Stage;

/** What an open page and a scrape each second cost {@code ib_write_bw}. The browser shares the machine's cores. */
public final class WebBenchmark {
    private static final int SECONDS = 6;

    private final Stage stage;
    private final Browser browser;
    private final HttpClient client;
    private final URI page;
    private final Table table = new Table();

    private WebBenchmark(Stage stage, Browser browser, HttpClient client, String topology) {
        this.stage = stage;
        this.browser = browser;
        this.client = client;
        page = URI.create(stage.run("muslin up --detach -t '" + topology + "' >&2 && muslin web")
                .strip());
    }

    /** Takes the number of rounds, and a topology. */
    public static void main(String[] arguments) throws IOException {
        int rounds = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 5;
        try (var stage = new Stage();
                var browser = new Browser(Path.of("/tmp"));
                HttpClient client = HttpClient.newHttpClient()) {
            new WebBenchmark(stage, browser, client, arguments.length > 1 ? arguments[1] : "star:4").run(rounds);
        }
    }

    private void run(int rounds) {
        // Round 0 lets the JIT compile the data path and the server, and is thrown away.
        for (int round = 0; round <= rounds; round++) {
            table.recording = round > 0;
            browser.open("about:blank");
            double alone = bandwidth(false);
            table.add("ib_write_bw 64 KiB, unwatched", "GB/s", alone);
            table.add("with a scrape each second", "% of it", 100 * bandwidth(true) / alone);
            browser.open(page.toString());
            browser.awaitText("#totals", "link");
            table.add("with that and an open page", "% of it", 100 * bandwidth(true) / alone);
        }
        stage.run("muslin down");
        table.print(System.out);
    }

    private double bandwidth(boolean scraped) {
        try (ScheduledExecutorService scraper = Executors.newSingleThreadScheduledExecutor()) {
            Future<?> scrapes = scraper.scheduleAtFixedRate(scraped ? this::scrape : () -> {}, 0, 1, TimeUnit.SECONDS);
            String tool = "ib_write_bw -F -f 1 --output bandwidth -D " + SECONDS;
            String mibPerSecond = stage.pair("node1", tool, Perftest.PORT, "node2", tool + " node1");
            if (scrapes.isDone()) {
                throw new AssertionError("a scrape failed", scrapes.exceptionNow());
            }
            return Double.parseDouble(mibPerSecond) * (1 << 20) / 1e9;
        }
    }

    private void scrape() {
        HttpRequest request = HttpRequest.newBuilder(page.resolve("/metrics")).build();
        int status = client.sendAsync(request, HttpResponse.BodyHandlers.discarding())
                .join()
                .statusCode();
        if (status != 200) {
            throw new AssertionError("status " + status);
        }
    }
}
