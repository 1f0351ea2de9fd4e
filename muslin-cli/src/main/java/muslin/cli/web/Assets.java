package muslin.cli.web;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.stream.Stream;
import muslin.cli.output.WebJars;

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
            List.of("d3/dist/d3.min.js", WebJars.UPLOT_SCRIPT, WebJars.UPLOT_STYLE);

    static final List<String> PATHS = Stream.of(List.of(""), OWN, LIBRARIES)
            .flatMap(List::stream)
            .map(name -> "/" + name)
            .toList();

    private Assets() {}

    /** The path is one of {@link #PATHS}. */
    static void send(String path, Call call) throws IOException {
        String name = path.equals("/") ? "page.html" : path.substring(1);
        String type = name.endsWith(".js") ? "javascript" : name.endsWith(".css") ? "css" : "html";
        String resource = LIBRARIES.contains(name) ? WebJars.resourceOf(name) : name;
        try (InputStream in = requireNonNull(Assets.class.getResourceAsStream(resource), resource)) {
            in.transferTo(call.begin("text/" + type + "; charset=utf-8"));
        }
    }
}
