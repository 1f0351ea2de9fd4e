package muslin.cli;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.file.Path;
import muslin.Fabric;
import muslin.capture.Capture;
import muslin.cli.config.CaptureFile;
import muslin.text.Numbers;
import muslin.text.UserFiles;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code muslin capture}. */
@Command(
        description = "Write the packets of a link as a pcap file, until interrupted.",
        sortOptions = false,
        footer = {
            "%nNo packet is ever missing: if the file or the pipe cannot keep up, the fabric slows down.",
            "%nExamples:",
            "  muslin capture node1 -w node1.pcap",
            "  muslin capture switch1:3 -s 128 -w - | tshark -r -"
        })
final class CaptureCommand extends FabricCommand {
    @Parameters(paramLabel = "PLACE", description = "NODE:PORT, a host (its first port) or a switch (all its links).")
    String place = "";

    @Option(
            names = {"-w", "--write"},
            required = true,
            paramLabel = "FILE",
            description = "The file, or - for standard output.")
    String file = "";

    @Option(
            names = {"-s", "--snaplen"},
            paramLabel = "BYTES",
            description = "Keep only so much of each packet. Default: all.")
    String snapBytes = "0";

    @Option(
            names = {"-c", "--count"},
            paramLabel = "N",
            description = "End after N packets.")
    String count = String.valueOf(Long.MAX_VALUE);

    CaptureCommand(@Nullable Fabric fabric) {
        super(fabric);
    }

    @Override
    void run(Fabric fabric, PrintWriter out) throws IOException, InterruptedException {
        Capture capture = fabric.startCapture(
                place,
                new Capture.Options(
                        CaptureFile.parseSnapBytes(snapBytes),
                        Numbers.whole("the count", count, 1, Long.MAX_VALUE),
                        true));
        client.onInterrupt(capture::end);
        long packets = fabric.write(capture, client.output());
        spec.commandLine().getErr().println("muslin: captured " + packets + " packets");
    }

    @Override
    boolean runsUntilInterrupted() {
        return true;
    }

    /** The file is made only when the fabric has agreed, so that a mistake costs no earlier capture. */
    @Override
    OutputStream output() {
        return new OutputStream() {
            private @Nullable OutputStream out;

            @Override
            public void write(int single) throws IOException {
                write(new byte[] {(byte) single}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int at, int length) throws IOException {
                if (out == null) {
                    out = file.equals("-") ? new FileOutputStream(FileDescriptor.out) : UserFiles.create(Path.of(file));
                    System.err.println("muslin: capturing on " + place);
                }
                try {
                    out.write(bytes, at, length);
                } catch (IOException failure) {
                    throw new IOException("the capture is cut short: " + failure.getMessage(), failure);
                }
            }
        };
    }
}
