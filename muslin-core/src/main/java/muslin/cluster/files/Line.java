package muslin.cluster.files;

import java.nio.file.Path;

/** A place in a file. */
public record Line(Path file, int number) {
    /** A refusal that names its place. */
    static final class Mistake extends IllegalArgumentException {
        private static final long serialVersionUID = 1;

        Mistake(String message) {
            super(message);
        }
    }

    public IllegalArgumentException mistake(String message) {
        return new Mistake(this + ": " + message);
    }

    /** As a message about another line refers to this one. */
    String seenFrom(Line other) {
        return file.equals(other.file) ? "line " + number : toString();
    }

    @Override
    public String toString() {
        return file + ":" + number;
    }
}
