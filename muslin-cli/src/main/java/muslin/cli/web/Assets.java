package muslin.cli.web;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;

/** The page's files: its own, and those of the libraries' webjars. */
final class Assets {
    private static final List<String> OWN = List.of(
            "page.css",
            "page.js",
            "api.js",
            "dom.js",
            "fabric.js",
            "layout.js",
            "map.js",
            "panel.js",
            "plot.js",
            "search.js");
    private static final List<String> LIBRARIES =
            List.of("d3/dist/d3.min.js", "uplot/dist/uPlot.iife.min.js", "uplot/dist/uPlot.min.css");

    static final List<String> PATHS = Stream.of(List.of(""), OWN, LIBRARIES)
            .flatMap(List::stream)
            .map(name -> "/" + name)
            .toList();

    private Assets() {}

    /** The path is one of {@link #PATHS}. */
    static void send(String path, Call call) throws IOException {
        String name = path.equals("/") ? "page.html" : path.substring(1);
        String type = name.endsWith(".js") ? "javascript" : name.endsWith(".css") ? "css" : "html";
        try (InputStream in = open(LIBRARIES.contains(name) ? inWebjar(name) : name)) {
            in.transferTo(call.begin("text/" + type + "; charset=utf-8"));
        }
    }

    private static String inWebjar(String name) throws IOException {
        String[] parts = name.split("/", 2);
        var artifact = new Properties();
        try (InputStream in = open("/META-INF/maven/org.webjars.npm/" + parts[0] + "/pom.properties")) {
            artifact.load(in);
        }
        return String.join("/", "/META-INF/resources/webjars", parts[0], artifact.getProperty("version"), parts[1]);
    }

    private static InputStream open(String resource) {
        return requireNonNull(Assets.class.getResourceAsStream(resource), resource);
    }
}
