package muslin.cli.compatibility;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;

/** Fills the template from the tests' results. It runs from source, in this module's directory. */
public final class Page {
    /** Every other end-to-end class is about programs that run on Muslin. */
    private static final Set<String> UNLISTED = Set.of(
            "ConsoleTest",
            "CountersTest",
            "HostsTest",
            "InstallationTest",
            "LifecycleTest",
            "SimulateTest",
            "SmCommandTest",
            "TopologyYamlTest",
            "TrafficCommandTest",
            "WebPageTest",
            "WebServerTest",
            "WhyTest",
            "UmadTest",
            "RdmaCoreSuiteTest",
            "RoceSuiteTest",
            "VerbsTest");

    private Page() {}

    public static void main(String[] arguments) throws Exception {
        String page = Files.readString(Path.of("src/test/java/muslin/cli/compatibility/template.md"))
                .replace("{programs}", programs())
                .replace("{verbs}", verbs())
                .replace("{suite}", suite());
        Files.writeString(Path.of("../docs/compatibility.md"), page);
    }

    private static String programs() throws Exception {
        var sections = new ArrayList<String>();
        try (Stream<Path> reports = Files.list(Path.of("target/surefire-reports"))) {
            for (Path report : reports.sorted().toList()) {
                String name = report.getFileName().toString().replaceFirst("^TEST-muslin\\.cli\\.(\\w+)\\.xml$", "$1");
                if (name.endsWith("Test") && !UNLISTED.contains(name)) {
                    sections.add("### " + name + "\n\n" + table("Run | Result", runs(report)));
                }
            }
        }
        return String.join("\n\n", sections);
    }

    private static Map<String, String> runs(Path report) throws Exception {
        NodeList tests = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(report.toFile())
                .getElementsByTagName("testcase");
        var rows = new TreeMap<String, String>();
        for (int i = 0; i < tests.getLength(); i++) {
            var test = (Element) tests.item(i);
            String result = Stream.of("failure", "error", "skipped")
                    .filter(tag -> test.getElementsByTagName(tag).getLength() > 0)
                    .findFirst()
                    .orElse("passes");
            rows.merge(label(test.getAttribute("name")), result, (old, _) -> old.equals("passes") ? result : old);
        }
        return rows;
    }

    /** A parameterized test is known by its arguments, and a method with no display name by its words. */
    private static String label(String name) {
        if (name.matches("\\w+\\(.*?\\) .*")) {
            return "`" + name.replaceFirst(".*?\\) (\\[\\d+] )?", "").replace("\"", "") + "`";
        }
        return name.contains(" ") ? name : name.replaceAll("(?=[A-Z])", " ").toLowerCase(Locale.ROOT);
    }

    private static String verbs() throws IOException {
        Map<String, String> rows = results("verbs.tsv")
                .collect(groupingBy(
                        row -> row[1],
                        () -> new TreeMap<>(Collections.reverseOrder()),
                        mapping(row -> "`" + row[0] + "`", joining(", "))));
        return table("Result | Verbs", rows);
    }

    private static String suite() throws IOException {
        Map<String, List<String>> areas = results("suite.tsv")
                .collect(groupingBy(
                        row -> row[0].replaceFirst("tests\\.test_(mlx5|efa|\\w+).*", "$1"),
                        TreeMap::new,
                        mapping(row -> row[1], toList())));
        var rows = new TreeMap<String, String>();
        areas.forEach((area, results) -> rows.put(area, tally(results) + " | " + reasons(results)));
        rows.put("**All**", tally(areas.values().stream().flatMap(List::stream).toList()) + " |");
        return table("Area | Passed | Failed | Skipped | Why skipped", rows);
    }

    private static String tally(List<String> results) {
        long passed = Collections.frequency(results, "ok");
        long skipped = skips(results).count();
        return passed + " | " + (results.size() - passed - skipped) + " | " + skipped;
    }

    private static String reasons(List<String> results) {
        return skips(results)
                .map(skip -> skip.replaceAll("^skipped .|.$|( with flags| and advice)? \\(.*?\\)", ""))
                .collect(groupingBy(reason -> reason, TreeMap::new, counting()))
                .entrySet()
                .stream()
                .map(reason -> reason.getKey() + " (" + reason.getValue() + ")")
                .collect(joining("; "));
    }

    private static Stream<String> skips(List<String> results) {
        return results.stream().filter(result -> result.startsWith("skipped"));
    }

    private static Stream<String[]> results(String file) throws IOException {
        return Files.readAllLines(Path.of("target/compatibility", file)).stream()
                .map(line -> line.split("\t", 2));
    }

    private static String table(String heading, Map<String, String> rows) {
        var table = new StringBuilder("| " + heading + " |\n|" + heading.replaceAll("[^|]+", "---") + "|");
        rows.forEach((first, rest) -> table.append("\n| " + first + " | " + rest + " |"));
        return table.toString();
    }
}
