package muslin.cli;

import static org.junit.jupiter.api.Assertions.assertNull;

import java.io.IOException;
import java.nio.file.Files;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import muslin.cli.harness.Guest;
import muslin.cli.harness.Namespaces;
import muslin.cli.harness.Stage;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Muslin against the kernel's Soft-RoCE. One case runs unless {@code scripts/soft-roce} names the tools. */
class SoftRoceTest extends RealPeerTest {
    private Guest guest;

    @BeforeAll
    void startBoth() throws IOException {
        if (!Files.exists(Guest.TOOL)) {
            String reason = "no test against Soft-RoCE: " + Guest.TOOL + " is absent";
            assertNull(System.getProperty("muslin.tools"), reason);
            System.out.println(reason);
            Assumptions.abort(reason);
        }
        stage = new Stage();
        namespaces = Namespaces.withTap(stage, MTU);
        startMuslin();
        guest = new Guest(stage, namespaces);
    }

    @AfterAll
    void stopBoth() {
        if (stage != null) {
            try (Stage _ = stage;
                    Guest _ = guest) {
                stage.run("muslin down --name near");
            }
        }
    }

    @Override
    String onPeer() {
        return Guest.PREFIX;
    }

    static Stream<Arguments> cases() {
        String wanted = System.getProperty("muslin.tools");
        if (wanted == null) {
            return Stream.of(Arguments.of(RPING, "client", "none"));
        }
        return Stream.of("none", "2%")
                .flatMap(loss -> TOOLS.stream()
                        .filter(tool ->
                                Pattern.compile(wanted).matcher(tool.command()).find())
                        .filter(tool -> tool.isReliable() || loss.equals("none"))
                        .flatMap(tool -> Stream.of("client", "server").map(role -> Arguments.of(tool, role, loss))));
    }

    @ParameterizedTest(name = "{0}, Muslin as {1}, loss {2}")
    @MethodSource("cases")
    void agreesWithSoftRoce(Tool tool, String role, String loss) {
        if (loss.equals("none")) {
            check(tool, role.equals("server"));
        } else {
            checkWithLoss(tool, role.equals("server"));
        }
    }
}
