package muslin.cli.output;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.util.Properties;

/** Finds the files of the JavaScript libraries, whichever versions the build has chosen. */
public final class WebJars {
    public static final String UPLOT_SCRIPT = "uplot/dist/uPlot.iife.min.js";
    public static final String UPLOT_STYLE = "uplot/dist/uPlot.min.css";

    private WebJars() {}

    /** Takes a library's name and a path in it, and returns the name of the resource. */
    public static String resourceOf(String name) throws IOException {
        String[] parts = name.split("/", 2);
        String pom = "/META-INF/maven/org.webjars.npm/" + parts[0] + "/pom.properties";
        var artifact = new Properties();
        try (InputStream in = requireNonNull(WebJars.class.getResourceAsStream(pom), pom)) {
            artifact.load(in);
        }
        return String.join("/", "/META-INF/resources/webjars", parts[0], artifact.getProperty("version"), parts[1]);
    }
}
