package muslin.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import muslin.cli.harness.Running;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Names, addresses and ports of hosts, and programs that have nothing to do with RDMA. */
class HostsTest extends FabricTest {
    private static final String SERVER = """
            python3 -c 'import socket, sys
            server = socket.create_server(("", %d), family=socket.%s)
            while True:
                client, peer = server.accept()
                client.sendall((socket.gethostname() + " " + peer[0]).encode())
                client.close()'""";

    private String ask(String from, String target, int port) {
        return stage.run(
                        "muslin on %s python3 -c 'import socket; print(socket.create_connection((\"%s\", %d), 9).recv(99).decode())'"
                                .formatted(from, target, port))
                .strip();
    }

    private String address(String host) {
        return stage.run("muslin on " + host + " hostname -i").strip();
    }

    @Test
    void aHostKnowsItsNameAndEveryOtherHosts() {
        String output = stage.run("""
                muslin on node7 bash -ec 'hostname; uname -n; echo $HOSTNAME; cat /proc/sys/kernel/hostname
                python3 -c "import socket as s; print(s.gethostbyaddr(s.gethostbyname(\\"NODE12\\"))[0], s.getfqdn())"'
                """);

        assertEquals("node7\nnode7\nnode7\nnode7\nnode12 node7\n", output);
    }

    @ParameterizedTest
    @ValueSource(strings = {"NODE2", "0x024d550000000020", "024d:5500:0000:0021", "'node2 muslin0'"})
    void aHostAnswersToItsGuidAndDescription(String name) {
        assertEquals("node2\n", stage.run("muslin on " + name + " hostname"));
        assertEquals(
                "node2",
                json("muslin counters --json " + name).at("/ports/0/node").asString());
    }

    @Test
    void onKeepsTheProcessId() {
        Running shell = stage.start("muslin on node2 sh -c 'echo $$'");

        assertEquals(shell.pid() + "\n", shell.succeed());
    }

    @Test
    void aWildcardServerOwnsItsPortOnItsHostAlone() {
        Running first = stage.serve("node1", SERVER.formatted(PORT, "AF_INET"), PORT);
        assertTrue(stage.start("muslin on node3 bash -c ': </dev/tcp/localhost/" + PORT + "'")
                        .status()
                != 0);
        Running second = stage.start("muslin on node2 " + SERVER.formatted(PORT, "AF_INET"));
        Running.await(
                () -> stage.start("muslin on node3 bash -c ': </dev/tcp/node2/" + PORT + "'")
                                .status()
                        == 0,
                second::toString);

        assertEquals("node1 " + address("node3"), ask("node3", "node1", PORT));
        assertEquals("node2 " + address("node1"), ask("node1", "node2", PORT));
        assertTrue(ask("node1", "localhost", PORT).startsWith("node1 "));
        assertTrue(ask("node2", "127.0.0.1", PORT).startsWith("node2 "));
        first.kill();
        second.kill();
    }

    @Test
    void anIpv6OnlyServerIsReachedByItsHostsName() {
        String output = stage.run("""
                muslin on node2 python3 -c 'import socket as s
                server = s.create_server(("::", 18517), family=s.AF_INET6)
                for name in "node2", "::1":
                    client = s.socket(s.AF_INET6); client.connect((name, 18517)); client.send(b"x")
                    print(server.accept()[0].recv(1).decode())'
                """);

        assertEquals("x\nx\n", output);
    }

    @Test
    void datagramsForLocalhostFindTheHostsServer() {
        String output = stage.run("""
                muslin on node2 python3 -c 'import socket as s
                server = s.socket(type=s.SOCK_DGRAM); server.bind(("", 18516)); server.settimeout(9)
                s.socket(type=s.SOCK_DGRAM).sendto(b"hello", ("127.0.0.1", 18516))
                print(server.recv(9).decode())'
                """);

        assertEquals("hello\n", output);
    }

    @Test
    void theMachinesOwnServicesStayReachable() throws IOException {
        try (var real = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            stage.run("muslin on node1 bash -c 'echo hello >/dev/tcp/localhost/" + real.getLocalPort() + "'");

            try (var client = real.accept()) {
                assertEquals("hello\n", new String(client.getInputStream().readAllBytes(), UTF_8));
            }
        }
    }

    @Test
    void twoFabricsDoNotMeet() {
        Running server = stage.serve("node1", "ibv_rc_pingpong -c", PORT);
        long before = wireBytes("node1");

        String other = stage.run("""
                muslin run -- sh -ec 'ibv_rc_pingpong -c >/dev/null & server=$!
                until muslin on node2 ibv_rc_pingpong -c node1 >/dev/null 2>&1; do sleep 0.1; done; wait $server
                hostname -i; cat /sys/class/infiniband/muslin0/ports/1/hw_counters/rc_acks'
                """);

        assertEquals(before, wireBytes("node1"));
        assertNotEquals(address("node1"), other.lines().toList().getFirst());
        assertEquals("1000", other.lines().toList().getLast());
        stage.run("muslin on node2 ibv_rc_pingpong -c node1");
        server.succeed();
    }

    @Test
    void sysfsReadsAsATreeWithAnyTool() {
        String output = stage.run("""
                muslin on node6 bash -ec 'ls /sys/class/infiniband; test -c /dev/infiniband/uverbs0
                ls -lR /sys/class/infiniband/ >/dev/null; grep -rh ACTIVE /sys/class/infiniband
                find /sys/class/infiniband -name lid -exec cat {} +; ibstatus | grep -c InfiniBand
                python3 -c "import glob; print(open(glob.glob(\\"/sys/class/infiniband/*/node_desc\\")[0]).read(), end=\\"\\")"' 2>&1
                """);

        assertEquals("muslin0\n4: ACTIVE\n0x6\n1\nnode6 muslin0\n", output);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "exec 7>&1 9</dev/null; echo a >&7; (umask 027; : >f; stat -c %a f; rm f); ls /proc/$$/fd; cat nothing",
                "printf 'all: a b\\n\\t@echo done\\na b:\\n\\t@touch $@\\n' >Makefile; make -j2; rm a b; exit 3",
                """
                python3 -c 'import asyncio, multiprocessing, os, subprocess, threading, http.server, urllib.request
                print(multiprocessing.Pool(2).map(abs, [-1, -2]), subprocess.check_output(["echo", "x"]))
                server = http.server.HTTPServer(("", 0), http.server.SimpleHTTPRequestHandler)
                server.RequestHandlerClass.log_message = lambda *_: None
                threading.Thread(target=server.serve_forever, daemon=True).start()
                print(urllib.request.urlopen("http://localhost:%d/" % server.server_port).status)
                async def refused():
                    try: await asyncio.open_connection("127.0.0.1", 1)
                    except OSError as error: print(type(error))
                asyncio.run(refused()); os.closerange(3, 9999)'""",
                """
                cat >Echo.java <<END
                import java.net.*;
                void main() throws Exception {
                    var server = new ServerSocket(0);
                    new Socket("localhost", server.getLocalPort()).getOutputStream().write(42);
                    IO.println(server.accept().getInputStream().read() + " " + new ProcessBuilder("true").start().waitFor());
                }
                END
                $JAVA_HOME/bin/java Echo.java"""
            })
    void ordinaryProgramsBehaveAsWithoutTheShim(String script) {
        stage.run("cat >script <<'END_OF_SCRIPT'\n" + script + "\nEND_OF_SCRIPT");
        Running plain = stage.start("bash script");
        int plainStatus = plain.status();
        Running shimmed = stage.start("muslin on node2 bash script");

        assertEquals(plainStatus, shimmed.status(), shimmed.toString());
        assertFalse(plain.output().isEmpty(), plain.toString());
        assertEquals(plain.output(), shimmed.output());
        assertEquals(plain.errors(), shimmed.errors());
    }
}
