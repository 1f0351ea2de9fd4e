package muslin.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import muslin.cli.harness.Running;
import muslin.fabric.PortCounter;
import org.junit.jupiter.api.Test;

/** The server without a browser, its metrics, and {@code muslin top}. */
class WebServerTest extends StageTest {
    private static final String PULL = "POST /api/faults?kind=link-down&place=node4";

    private URI page;

    private void up(String options) {
        Running up = stage.start("muslin up --detach " + options);
        up.succeed();
        page = URI.create(up.errors().replaceAll("(?s).*(http:\\S+).*", "$1"));
    }

    private String bearer() {
        return "Authorization: Bearer " + page.getQuery().substring("token=".length());
    }

    /** The whole answer. HTTP clients do not let the Host be chosen. */
    private String askAs(String host, String request, String... headers) throws IOException {
        try (var socket = new Socket(InetAddress.ofLiteral(page.getHost()), page.getPort())) {
            var text = new StringJoiner("\r\n", "", "\r\n\r\n")
                    .add(request + " HTTP/1.0")
                    .add("Host: " + host);
            List.of(headers).forEach(text::add);
            socket.getOutputStream().write(text.toString().getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }

    private String ask(String request, String... headers) throws IOException {
        return askAs(page.getAuthority(), request, headers);
    }

    private String scrape(String query) throws IOException {
        return ask("GET /metrics" + query).split("\r\n\r\n", 2)[1];
    }

    private static long value(String metrics, String series) {
        return metrics.lines()
                .filter(line -> line.startsWith(series + " "))
                .map(line -> new BigDecimal(line.substring(series.length() + 1)).longValueExact())
                .findFirst()
                .orElseThrow(() -> new AssertionError("no " + series));
    }

    @Test
    void changesNeedTheTokenAndTheOwnHostAndOrigin() throws IOException {
        up("--web");
        String listeners = stage.run("cat /proc/net/tcp* | grep ':%04X 0*:0000 0A'".formatted(page.getPort()));
        assertTrue(listeners.lines().allMatch(line -> line.contains("0100007F:")), listeners);

        assertContains("403", ask(PULL));
        assertContains("needs the token", ask(PULL, bearer() + "0"));
        assertContains("needs the token", ask("POST /api/capture?place=node1"));
        assertContains("needs the token", ask("DELETE /api/faults?id=1"));
        assertContains("takes only", ask(PULL.replace("POST", "GET"), bearer()));
        assertContains("other sites", ask(PULL, bearer(), "Origin: http://other.invalid"));
        assertContains("other sites", ask("GET /api/chart", "Origin: null"));
        assertContains("Host must be", askAs("localhost.invalid", PULL, bearer()));
        assertContains("Host must be", askAs("other.invalid", "GET /metrics"));
        assertContains("no such page", ask("GET /WebServer.class"));
        assertContains("nothing is called", ask(PULL + "0", bearer()));
        assertContains("'place' is missing", ask("GET /api/port"));
        assertEquals(4, json("muslin status --json").get("active_links").asInt());

        assertContains("200 OK", askAs("localhost:1", PULL, bearer(), "Origin: http://localhost:1"));
        assertEquals(3, json("muslin status --json").get("active_links").asInt());

        assertEquals(page + "\n", stage.run("muslin web"));
        assertContains("already", refusal("muslin web 1"));
        assertContains("cannot have port " + page.getPort(), refusal("muslin up --name other --web " + page.getPort()));
        stage.run("muslin web --stop; muslin web " + page.getPort());
        assertContains("needs the token", ask(PULL, bearer()));
    }

    @Test
    void runKeepsItsOutputAndLoadsNoServerUnasked() {
        write("web.yaml", "web: true\n");
        Running run = stage.start("muslin run --config web.yaml -- echo alone");
        assertEquals("alone\n", run.succeed());
        assertContains("http://127.0.0.1:", run.errors());

        String classes = stage.run(
                "MUSLIN_JAVA_OPTIONS=-Xlog:class+load:file=classes muslin run --config web.yaml --web off -- true; cat classes");
        assertContains("muslin.cli.Main", classes);
        assertFalse(Pattern.compile("muslin.cli.web|cluster.watch|httpserver|prometheus")
                .matcher(classes)
                .find());
        assertContains("--web: the port", refusal("muslin up --web 70000"));
        assertContains("--report", refusal("muslin simulate web.yaml --web"));
    }

    @Test
    void rocePortsHaveNoLid() throws IOException {
        up("--kind roce --web");
        assertContains("muslin_port_info{lid=\"\",node=\"node1\"", scrape(""));
    }

    @Test
    void metricsPassPromtoolAndEqualPerfquery() throws IOException {
        write("t.yaml", """
                switches: [s]
                adapters: [{name: a, description: '<script>"x"\\'}, b, c]
                links: [{from: a, to: "s:1"}, {from: b, to: "s:2"}, {from: c, to: "s:3"}]
                """);
        up("-t t.yaml --web");
        stage.run("muslin fault corrupt node2 --nth 5 --opcode write");
        stage.pair("node1", "ib_write_bw -F -n 200", PORT, "node2", "ib_write_bw -F -n 200 node1");
        // The query comes in by port 3, and so moves nothing that it reads.
        String queried = stage.run("muslin on node3 perfquery -x %1$d 2; muslin on node3 perfquery %1$d 2"
                .formatted(counter("switch1:2", "lid")));
        String metrics = scrape("");

        assertEquals("", stage.run("promtool check metrics 2>&1 <<'END'\n" + metrics + "END"));
        String port = "{node=\"switch1\",port=\"2\"";
        int compared = 0;
        for (PortCounter counter : PortCounter.values()) {
            Matcher field = Pattern.compile("(?m)^" + counter.attributeName() + ":\\.+(\\d+)$")
                    .matcher(queried);
            if (field.find()) {
                String name = counter.label().replace("port_", "").toLowerCase(Locale.ROOT);
                assertEquals(
                        Long.parseLong(field.group(1)),
                        value(metrics, "muslin_port_" + name + "_total" + port + "}"),
                        name);
                compared++;
            }
        }
        assertEquals(21, compared);
        assertEquals(1, value(metrics, "muslin_port_rcv_errors_total" + port + "}"));
        assertTrue(4 * value(metrics, "muslin_lane_rcv_data_total" + port + ",vl=\"0\"}") > 200 * 65536);
        assertEquals(
                counter("node2", "transport/rc_resends"),
                value(metrics, "muslin_transport_rc_resends_total{node=\"node2\",port=\"1\"}"));
        assertContains("description=\"<script>\\\"x\\\"\\\\\"", metrics);
        assertEquals(2 + 6, scrape("?name%5B%5D=muslin_port_state").lines().count());
    }

    @Test
    void metricsOfManyPortsAreOneFamilyEach() throws IOException {
        up("-t fat-tree:radix=12,levels=3 --web");
        String metrics = scrape("?name%5B%5D=muslin_port_xmit_wait_total&name%5B%5D=muslin_port_info");
        Files.writeString(Path.of(stage.run("pwd").strip(), "metrics"), metrics);
        assertEquals("", stage.run("promtool check metrics <metrics 2>&1"));
        int ports = 2 * json("muslin status --json").get("links").asInt();
        assertEquals(2L * (2 + ports), metrics.lines().count());
        assertEquals(2L * (2 + ports), metrics.lines().distinct().count());
    }

    @Test
    void sharesAllowForOmniPathsUnits() throws IOException {
        up("--web --kind omni-path --link-speed 100M");
        Running traffic = stage.start("exec muslin traffic incast node2 node3 --to node1");
        Running.await(() -> counter("node1", "counters/port_rcv_data") > 0, traffic::toString);
        String[] columns = stage.run("muslin top | grep ^node2:1 | tr -d '#%'").split("\\s+", -1);
        traffic.kill();
        assertEquals(50, Double.parseDouble(columns[4]), 20, "load");
        assertEquals(50, Double.parseDouble(columns[5]), 20, "waiting");
        assertContains("\"data_unit_bytes\":8", ask("GET /api/port?place=node2"));
    }

    @Test
    void topListsTheBusiestPortsAndGivesTheTerminalBack() {
        stage.run("muslin up --detach --link-speed 100M");
        assertContains("Every port is idle", stage.run("muslin top"));
        Running traffic = stage.start("exec muslin traffic incast node2 node3 --to node1");
        Running.await(() -> counter("node1", "counters/port_rcv_data") > 0, traffic::toString);
        stage.run("muslin fault link-down node4");

        String busiest = stage.run("muslin top --rows 1 --every 100ms -n 2");
        assertContains("4 links, 1 down", busiest);
        assertEquals(
                2,
                busiest.lines()
                        .filter(line -> line.matches("switch1:1 +node1:1 .*"))
                        .count(),
                busiest);
        assertTrue(stage.run("muslin top --rows 1 --sort waiting").matches("(?s).*\nnode[23]:1 .*"));
        assertContains("load", refusal("muslin top --sort laod"));

        write("keys.py", """
                import os, pty, sys
                pid, terminal = pty.fork()
                if pid == 0:
                    os.execvp("sh", ["sh", "-c", "stty -g >before; muslin top; echo $? >status; stty -g >after"])
                seen = b""
                while b"q quits" not in seen:
                    seen += os.read(terminal, 4096)
                os.write(terminal, b"q")
                while b"[?1049l" not in seen:
                    seen += os.read(terminal, 4096)
                os.waitpid(pid, 0)
                sys.stdout.buffer.write(seen)
                """);
        assertContains("switch1:1", stage.run("python3 keys.py && cmp before after && grep -qx 0 status"));
        traffic.kill();
    }
}
