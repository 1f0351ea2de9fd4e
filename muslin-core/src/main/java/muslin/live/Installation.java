package muslin.live;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;

/** Where the two parts of Muslin that are not Java lie. */
public record Installation(Path launcher, Path shim) {
    /** Where {@link #unpack} will put them. */
    public static Installation in(Path directory) {
        return new Installation(directory.resolve("muslin"), directory.resolve("libmuslin.so"));
    }

    /** Writes out the copies that the library's jar carries, so that a Maven dependency is all that a test needs. */
    public void unpack() throws IOException {
        unpack(System.getProperty("os.arch") + "/libmuslin.so", shim);
        unpack("muslin", launcher);
        for (String script : List.of("scripts/mpi.sh", "scripts/toolchain.sh")) {
            unpack(script, launcher.resolveSibling(script));
        }
    }

    private static void unpack(String resource, Path file) throws IOException {
        try (InputStream in = Installation.class.getResourceAsStream("/META-INF/muslin/" + resource)) {
            if (in == null) {
                throw new IOException("this build of the library lacks " + resource
                        + ", which native programs need: run scripts/release --install on a machine of this kind");
            }
            Files.createDirectories(file.getParent());
            Files.copy(in, file, StandardCopyOption.REPLACE_EXISTING);
            Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
        }
    }
}
