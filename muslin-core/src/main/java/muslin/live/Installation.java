package muslin.live;

import java.nio.file.Path;

/** Where the two parts of Muslin that are not Java lie. */
public record Installation(Path launcher, Path shim) {}
