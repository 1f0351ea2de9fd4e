package muslin;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    /** A package uses only the rows above its own. The command line's view and the public API come last. */
    private static final List<List<String>> ROWS = List.of(
            row("bits", "engine", "text"),
            row("wire", "abi"),
            row("fabric", "transport", "mad"),
            row("adapter"),
            row("mgmt", "cm", "sm"),
            row("cluster"),
            row("kernel"),
            row("live", "capture"),
            List.of("muslin", "muslin.api"));

    private static final String[] BELOW_LIVE = packagesOf(ROWS.subList(0, ROWS.indexOf(row("live", "capture"))));
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("muslin");

    @Test
    void everyPackageHasARow() {
        classes().should().resideInAnyPackage(packagesOf(ROWS)).check(PRODUCT);
    }

    @Test
    void packagesUseOnlyTheRowsAboveTheirOwn() {
        for (int row = 0; row < ROWS.size(); row++) {
            for (String own : ROWS.get(row)) {
                String[] banned = Stream.of(packagesOf(ROWS.subList(row, ROWS.size())))
                        .filter(other -> !other.equals(own))
                        .toArray(String[]::new);
                noClasses()
                        .that()
                        .resideInAPackage(own)
                        .should()
                        .dependOnClassesThat()
                        .resideInAnyPackage(banned)
                        .allowEmptyShould(true)
                        .check(PRODUCT);
            }
        }
    }

    @Test
    void modelKnowsNoWallClockAndNoThreads() {
        noClasses()
                .that()
                .resideInAnyPackage(BELOW_LIVE)
                .should()
                .callMethod(System.class, "nanoTime")
                .orShould()
                .callMethod(System.class, "currentTimeMillis")
                .orShould()
                .dependOnClassesThat()
                .haveNameMatching("java\\.lang\\.Thread.*|java\\.util\\.(concurrent\\..*|Timer|Date|Calendar)"
                        + "|java\\.time\\.(Clock|Instant.*|Local.*|Zoned.*|Offset.*)")
                .check(PRODUCT);
    }

    private static List<String> row(String... names) {
        return Stream.of(names).map(name -> "muslin." + name + "..").toList();
    }

    private static String[] packagesOf(List<List<String>> rows) {
        return rows.stream().flatMap(List::stream).toArray(String[]::new);
    }
}
