package muslin.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import muslin.cli.harness.Browser;
import muslin.cli.harness.Running;
import muslin.cli.harness.Stage;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The page in a real browser. It leaves screenshots in {@code target}. */
class WebPageTest extends StageTest {
    private static final Path TARGET = Stage.CHECKOUT.resolve("muslin-cli/target");
    private static final Path DIRECTORS = Stage.CHECKOUT.resolve("../shared/data/topologies/edr-cs7500-directors.topo");

    /** How many of the map's pixels have a strong colour. */
    private static final String COLOURED = """
            (canvas => {
                const data = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data;
                let count = 0;
                for (let i = 0; i < data.length; i += 4) count += Math.abs(data[i] - data[i + 2]) > 60;
                return count;
            })(document.querySelector('#map canvas'))""";

    private Path downloads;
    private Browser browser;

    @BeforeAll
    void startBrowser(@TempDir Path directory) throws IOException {
        downloads = directory;
        browser = new Browser(downloads);
    }

    @AfterEach
    void leavePage() {
        List<String> errors = browser.errors();
        browser.open("about:blank");
        stage.killStarted();
        assertEquals(List.of(), errors);
    }

    @AfterAll
    void stopBrowser() {
        browser.close();
    }

    private String open(String options) {
        String url = stage.run("muslin up --detach " + options + " >&2 && muslin web")
                .strip();
        browser.open(url);
        browser.awaitText("#totals", "link");
        return url;
    }

    private void awaitColour() {
        browser.await("#totals", _ -> (Long) browser.evaluate(COLOURED) > 100);
    }

    private long shownCount(String counter) {
        String table = browser.await("#counters", text -> text.contains(counter));
        return Long.parseLong(
                table.replaceAll("(?s).*\n" + counter + "\t([0-9,]+).*", "$1").replace(",", ""));
    }

    private String awaitBusyUplink() {
        String ranking = browser.await("#ranking", text -> text.matches("(?s).*\nswitch1:[34]\t\\S+\t\\d+%.*"));
        return ranking.replaceAll("(?s).*\n(switch1:[34])\t\\S+\t\\d+%.*", "$1");
    }

    @Test
    void showsTrafficAndItsRerouteWhenALinkIsPulled() throws IOException {
        open("-t fat-tree:radix=4,levels=2 --link-speed 200M");
        assertEquals(0L, browser.evaluate(COLOURED));
        String load = "ib_write_bw -F -D 300 -t 4";
        stage.serve("node8", load, PORT);
        Running client = stage.start("exec muslin on node1 " + load + " node8");
        String first = awaitBusyUplink();
        awaitColour();

        browser.click("#ranking a[href='#" + first + "']");
        long before = shownCount("port_xmit_data");
        browser.await("#counters", _ -> shownCount("port_xmit_data") > before);
        assertTrue(shownCount("port_xmit_data") <= counter(first, "counters/port_xmit_data"));
        browser.awaitText("#panel .u-legend", "VL0 sent");

        browser.click("#pull");
        browser.awaitText("#link", "down");
        browser.awaitText("#why", "link-down " + first);
        assertEquals(1, counter(first, "counters/link_downed"));
        browser.click("#panel h2 a");
        browser.await("#ranking", text -> text.contains("node1:1") && !text.contains("\n" + first));
        String second = awaitBusyUplink();
        assertNotEquals(first, second);
        assertTrue(counter(second, "counters/port_xmit_packets") > 10);
        browser.screenshot(TARGET.resolve("web-reroute.png"));

        browser.enter("#search", first);
        browser.click("#restore");
        browser.awaitText("#link", ", up");
        assertEquals(0, json("muslin fault list --json").get("faults").size());

        browser.enter("#search", "lid 1");
        browser.awaitText("#qps", "\tRTS\tnode8 0x");
        assertContains("\t" + client.pid() + "\t", browser.text("#qps"));
        browser.screenshot(TARGET.resolve("web-host.png"));

        browser.click("#capture");
        Path file = downloads.resolve("node1-1.pcap");
        Running.await(() -> Files.exists(file), file::toString);
        Files.copy(file, Path.of(stage.run("pwd").strip(), "page.pcap"));
        assertContains("RC RDMA Write", stage.run("tshark -r page.pcap -c 20"));
    }

    @Test
    void descriptionsStayTextInThePageAndTheReport() {
        String description = "<script>window.ran=1</script><b>'a' \"b\"";
        write("t.yaml", """
                switches: [s]
                adapters: [{name: a, description: "%s"}, b]
                links: [{from: a, to: "s:1"}, {from: b, to: "s:2"}]
                """.formatted(description.replace("\"", "\\\"")));
        String url = open("-t t.yaml");
        browser.enter("#search", "<script>");
        browser.awaitText("#description", description);
        assertContains(description, (String) browser.evaluate("document.getElementById('found').textContent"));
        assertEquals(true, browser.evaluate("!window.ran && !document.querySelector('body script, #description b')"));

        browser.open(url.replaceAll("\\?.*", "#node1"));
        browser.awaitText("#panel", "open the URL");
        assertEquals(true, browser.evaluate("document.getElementById('pull').disabled"));

        write("s.yaml", "{topology: t.yaml, flows: {from: a, to: b, size: 1MB}}\n");
        browser.open("file://"
                + stage.run("muslin simulate s.yaml --report r.html >&2 && readlink -f r.html")
                        .strip());
        browser.awaitText("main", description);
        assertEquals(true, browser.evaluate("!window.ran && !document.querySelector('main script, main b')"));
    }

    @Test
    void mapTakesClicksAndFollowsTheCabling() {
        open("-t star:1");
        browser.clickAt("#map canvas", 29, 120);
        browser.awaitText("#link", "4xHDR to ");
        browser.click("#degrade");
        browser.awaitText("#link", "degraded");
        assertEquals(
                "1xHDR",
                json("muslin counters node1 --json").at("/ports/0/rate").asString());
        browser.click("#faults button");
        browser.awaitText("#link", ", up");
        stage.run("echo 'Unlink node1' | muslin console");
        browser.awaitText("#totals", "0 links");
    }

    @Test
    void showsAPublishedCluster() throws IOException {
        assumeTrue(Files.exists(DIRECTORS));
        Files.copy(DIRECTORS, Path.of(stage.run("pwd").strip(), "directors.topo"));
        showsLoad("directors.topo", "3,443 links", "node1644");
    }

    @Test
    void shows11664Hosts() throws IOException {
        showsLoad("fat-tree:radix=36,levels=3", "34,992 links", "node11664");
    }

    private void showsLoad(String topology, String links, String lastHost) throws IOException {
        open("-t " + topology + " --link-speed 100M");
        assertContains(links, browser.text("#totals"));
        stage.start("exec muslin traffic incast node1001..node1060 --to " + lastHost);
        browser.awaitText("#ranking", "\t" + lastHost + ":");
        awaitColour();
        browser.screenshot(TARGET.resolve("web-" + lastHost + ".png"));
        browser.enter("#search", lastHost);
        browser.awaitText("#panel h2", lastHost);
        assertTrue(shownCount("port_rcv_data") > 0);
        browser.screenshot(TARGET.resolve("web-" + lastHost + "-near.png"));
    }
}
