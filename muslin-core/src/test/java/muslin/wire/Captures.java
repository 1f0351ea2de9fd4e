package muslin.wire;

import static org.junit.jupiter.api.Assertions.assertNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Assumptions;

/** Packets from real adapters. Their licences keep them outside the project, in a folder beside the checkout. */
public final class Captures {
    private static final Path CAPTURES =
            Path.of(System.getProperty("muslin.checkout", ".."), "../shared/data/topologies/captures");
    private static final int FILE_HEADER_BYTES = 24;
    private static final int RECORD_HEADER_BYTES = 16;
    private static final int ERF_HEADER_BYTES = 16;
    private static final int ERF_WIRE_LENGTH_AT = 14;

    private Captures() {}

    /** Skips the calling test if the folder is missing. */
    public static List<byte[]> packetsOf(String name) throws IOException {
        if (!Files.isDirectory(CAPTURES)) {
            String reason = "there are no captures in " + CAPTURES;
            assertNull(System.getenv("CI"), reason);
            System.err.println("Skipped: " + reason);
            Assumptions.abort(reason);
        }
        ByteBuffer file = ByteBuffer.wrap(Files.readAllBytes(CAPTURES.resolve(name)));
        ByteBuffer pcap = file.duplicate()
                .order(file.getInt(0) >>> 16 == 0xA1B2 ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
        var packets = new ArrayList<byte[]>();
        for (int at = FILE_HEADER_BYTES; at < file.limit(); at += RECORD_HEADER_BYTES + pcap.getInt(at + 8)) {
            int erfAt = at + RECORD_HEADER_BYTES;
            byte[] wire = new byte[file.getShort(erfAt + ERF_WIRE_LENGTH_AT)];
            file.get(erfAt + ERF_HEADER_BYTES, wire);
            packets.add(wire);
        }
        return packets;
    }
}
