package muslin.wire;

import static org.junit.jupiter.api.Assertions.assertNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/** Packets from real adapters. Their licences keep them outside the project, in a folder beside the checkout. */
public final class Captures {
    private static final Path DATA = Path.of(System.getProperty("muslin.checkout", ".."), "../shared/data");
    private static final int FILE_HEADER_BYTES = 24;
    private static final int RECORD_HEADER_BYTES = 16;
    private static final int ERF_HEADER_BYTES = 16;
    private static final int ERF_WIRE_LENGTH_AT = 14;

    private Captures() {}

    /** InfiniBand packets. Skips the calling test if the folder is missing. */
    public static List<byte[]> packetsOf(String name) throws IOException {
        var packets = new ArrayList<byte[]>();
        for (byte[] erf : recordsOf(folder("topologies/captures").resolve(name))) {
            int wireBytes = ByteBuffer.wrap(erf).getShort(ERF_WIRE_LENGTH_AT);
            packets.add(Arrays.copyOfRange(erf, ERF_HEADER_BYTES, ERF_HEADER_BYTES + wireBytes));
        }
        return packets;
    }

    /** The Ethernet frames of all captures of Soft-RoCE. Skips the calling test if the folder is missing. */
    public static List<byte[]> softRoceFrames() throws IOException {
        var frames = new ArrayList<byte[]>();
        try (Stream<Path> files = Files.list(folder("softroce"))) {
            for (Path file : files.sorted().toList()) {
                frames.addAll(recordsOf(file));
            }
        }
        return frames;
    }

    private static Path folder(String name) {
        Path folder = DATA.resolve(name);
        if (!Files.isDirectory(folder)) {
            String reason = "there are no captures in " + folder;
            assertNull(System.getenv("CI"), reason);
            System.err.println("Skipped: " + reason);
            Assumptions.abort(reason);
        }
        return folder;
    }

    private static List<byte[]> recordsOf(Path path) throws IOException {
        ByteBuffer pcap = ByteBuffer.wrap(Files.readAllBytes(path));
        pcap.order(pcap.getInt(0) >>> 16 == 0xA1B2 ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
        var records = new ArrayList<byte[]>();
        for (int at = FILE_HEADER_BYTES; at < pcap.limit(); at += RECORD_HEADER_BYTES + records.getLast().length) {
            records.add(new byte[pcap.getInt(at + 8)]);
            pcap.get(at + RECORD_HEADER_BYTES, records.getLast());
        }
        return records;
    }
}
