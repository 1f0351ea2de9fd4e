package muslin.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import java.util.List;
import muslin.abi.ShimProtocol;
import muslin.cli.harness.Running;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** A second local user and a running fabric. Only root can be two users. */
@EnabledIfSystemProperty(named = "user.name", matches = "root")
class OtherUserTest extends StageTest {
    /** What the shim and the commands say first. Each prints the fabric's answer. */
    private static final String KNOCK = """
            python3 - $MUSLIN_TMPDIR/*default <<'END'
            import errno, socket, struct, sys
            door = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)
            door.connect(sys.argv[1] + '/door')
            socket.send_fds(door, [struct.pack('II', %d, 1)], [1, 2])
            print(errno.errorcode.get(struct.unpack('i', door.recv(4))[0], 'admitted'))
            control = socket.socket(socket.AF_UNIX)
            control.connect(sys.argv[1] + '/control')
            control.sendall(struct.pack('>HH', 1, 6) + b'status')
            print('answered' if control.recv(1) else 'hung up')
            END""".formatted(ShimProtocol.PROTOCOL_VERSION);

    @Test
    void canNeitherAttachNorCommand() {
        stage.run("umask 0; muslin up --detach");
        String url = stage.run("muslin web").strip();
        String token = url.replaceAll(".*=", "");
        assertEquals("admitted\nanswered\n", stage.run(KNOCK));

        for (String command : List.of("status", "down", "web", "fault link-down node1", "on node1 true")) {
            assertContains("no fabric is running", failure("muslin " + command));
        }
        assertContains("Permission denied", failure("ls $MUSLIN_TMPDIR/*default/"));
        assertContains("Permission denied", failure(KNOCK));
        assertContains(
                "Permission denied",
                failure("ls /proc/" + json("muslin status --json").get("pid") + "/fd"));

        String fetch =
                "python3 -c 'import sys, urllib.request as web; print(web.urlopen(*sys.argv[1:2], *map(str.encode, sys.argv[2:])).read())' "
                        + url.replaceAll("\\?.*", "");
        assertContains("403", failure(fetch + "api/faults '{}'"));
        assertContains("403", failure(fetch + "api/capture '{}'"));
        for (String page : List.of("", "metrics", "api/chart")) {
            assertFalse(stage.startAsStranger(fetch + page).succeed().contains(token));
        }

        // The sockets do not rely on the directory.
        stage.run("cd $MUSLIN_TMPDIR/*default && chmod 777 . door control");
        Running knock = stage.startAsStranger(KNOCK);
        knock.status();
        stage.run("chmod 700 $MUSLIN_TMPDIR/*default");
        assertEquals("EACCES\nhung up\n", knock.succeed());
    }

    @Test
    void cannotPlantAFabricsDirectory() {
        String planted = "$MUSLIN_TMPDIR/muslin-" + stage.run("id -u").strip() + "-default";
        stage.startAsStranger("mkdir -m 777 %s && echo 1 >%1$s/pid".formatted(planted))
                .succeed();
        Running up = stage.start("muslin up --detach");
        assertNotEquals(0, up.status());
        assertContains("is not a private directory of yours", up.errors());
        assertEquals(125, stage.start("muslin on node1 true").status());
        assertEquals("node1\n", stage.run("muslin run -- hostname"));
        stage.startAsStranger("rm -r " + planted).succeed();
    }

    private String failure(String script) {
        Running stranger = stage.startAsStranger(script);
        assertNotEquals(0, stranger.status(), stranger::toString);
        return stranger.errors();
    }
}
