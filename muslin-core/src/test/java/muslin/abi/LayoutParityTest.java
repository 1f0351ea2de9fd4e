package muslin.abi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The C compiler, with the system's headers and the shim's, is the judge of every offset and number. */
class LayoutParityTest {
    @Test
    void structuresAndNumbersMatchTheHeaders(@TempDir Path directory) throws Exception {
        var source = new StringBuilder("#include <stddef.h>\n#include <sys/ioctl.h>\n#include <errno.h>\n");
        for (String header : List.of(
                "rdma/ib_user_verbs.h",
                "rdma/rdma_user_rxe.h",
                "rdma/ib_user_mad.h",
                "rdma/rdma_user_cm.h",
                "protocol.h")) {
            source.append("#include <").append(header).append(">\n");
        }
        Map<Class<?>, String> prefixes = Map.of(
                Uverbs.class,
                "IB_USER_VERBS_CMD_",
                Rxe.class,
                "",
                Umad.class,
                "IB_USER_MAD_",
                Ucma.class,
                "RDMA_USER_CM_CMD_",
                Ucma.Option.class,
                "RDMA_OPTION_",
                ShimProtocol.class,
                "",
                Errno.class,
                "");
        for (Class<?> holder : prefixes.keySet()) {
            for (var field : holder.getFields()) {
                if (field.get(null) instanceof Struct struct) {
                    addStruct(source, struct);
                } else if (!List.of("ABI_VERSION", "EXTENDED", "SHARED_PAGES_NAME")
                        .contains(field.getName())) {
                    require(source, "(int)" + prefixes.get(holder) + field.getName(), field.getInt(null));
                }
            }
        }
        Path file = Files.writeString(directory.resolve("parity.c"), source);

        Process compiler = new ProcessBuilder(
                        "gcc", "-fsyntax-only", "-I", System.getProperty("muslin.checkout") + "/shim", file.toString())
                .redirectErrorStream(true)
                .start();

        assertEquals("", new String(compiler.getInputStream().readAllBytes(), UTF_8));
        assertEquals(0, compiler.waitFor());
    }

    private static void addStruct(StringBuilder source, Struct struct) {
        String type = "struct " + struct.name();
        require(source, "sizeof(" + type + ")", struct.bytes());
        struct.slots().forEach((member, slot) -> {
            require(source, "offsetof(" + type + ", " + member + ")", slot.offset());
            require(source, "sizeof(((" + type + " *)0)->" + member + ")", slot.bytes());
        });
    }

    private static void require(StringBuilder source, String expression, int value) {
        source.append("_Static_assert(%s == %d, \"\");\n".formatted(expression, value));
    }
}
