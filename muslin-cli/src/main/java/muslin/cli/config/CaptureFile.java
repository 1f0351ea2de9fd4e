package muslin.cli.config;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import muslin.Fabric;
import muslin.capture.Capture;
import muslin.text.Numbers;
import muslin.text.UserFiles;

/** The file of {@code --capture}, which gets what every host sends for as long as the fabric runs. */
public record CaptureFile(Path file, int snapBytes) {
    /** 0 means whole packets, as it does to tcpdump. */
    public static int parseSnapBytes(String text) {
        long bytes = Numbers.whole("the snap length", text, 0, Integer.MAX_VALUE);
        return (int) (bytes == 0 ? Capture.Options.WHOLE_PACKETS : Math.min(bytes, Capture.Options.WHOLE_PACKETS));
    }

    public void start(Fabric fabric) {
        OutputStream out = UserFiles.create(file);
        Capture capture = fabric.startCapture(null, new Capture.Options(snapBytes, Long.MAX_VALUE, false));
        fabric.awaitOnClose(Thread.ofPlatform().daemon().name("muslin-capture").start(() -> {
            try (out) {
                fabric.write(capture, out);
            } catch (IOException | InterruptedException failure) {
                System.err.println("muslin: the capture in " + file + " is cut short: " + failure.getMessage());
            }
        }));
    }
}
