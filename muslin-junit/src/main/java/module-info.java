/** Gives JUnit tests a fabric. */
module muslin.junit {
    requires transitive muslin;
    requires transitive org.junit.jupiter.api;

    exports muslin.junit;

    opens muslin.junit to
            org.junit.platform.commons;
}
