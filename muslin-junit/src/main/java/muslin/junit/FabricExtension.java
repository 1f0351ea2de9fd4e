package muslin.junit;

import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.StringJoiner;
import muslin.api.Incident;
import muslin.api.Muslin;
import muslin.api.MuslinBuilder;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolutionException;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.platform.commons.support.AnnotationSupport;

/** What {@link WithFabric} does. */
final class FabricExtension implements ParameterResolver, AfterEachCallback {
    private static final ExtensionContext.Namespace NAMESPACE =
            ExtensionContext.Namespace.create(FabricExtension.class);
    private static final String SEED = "muslin.seed";
    private static final int SHOWN_INCIDENTS = 50;

    /** Every runner prints a failure's suppressed exceptions, whatever it does with the test's output. */
    private static final class Report extends Exception {
        private static final long serialVersionUID = 1;

        Report(String text) {
            super(text, null, false, false);
        }
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == Muslin.class;
    }

    @Override
    public Muslin resolveParameter(ParameterContext parameter, ExtensionContext context) {
        if (context.getTestMethod().isEmpty()) {
            throw new ParameterResolutionException(
                    "each test has its own fabric: take it in a test, or in a @BeforeEach or @AfterEach method");
        }
        return context.getStore(NAMESPACE).computeIfAbsent(Muslin.class, _ -> start(context), Muslin.class);
    }

    private static Muslin start(ExtensionContext context) {
        WithFabric wish = nearestAnnotation(context);
        MuslinBuilder builder = Muslin.builder()
                .topology(wish.topology())
                .kind(wish.kind())
                .seed(context.getConfigurationParameter(SEED, FabricExtension::parseSeed)
                        .orElse(wish.seed()));
        if (!wish.topologyFile().isEmpty()) {
            builder.topology(Path.of(wish.topologyFile()));
        }
        if (!wish.linkSpeed().isEmpty()) {
            builder.linkSpeed(wish.linkSpeed());
        }
        if (wish.congestionControl()) {
            builder.withCongestionControl();
        }
        return wish.live() ? builder.live() : builder.virtual();
    }

    private static WithFabric nearestAnnotation(ExtensionContext context) {
        return AnnotationSupport.findAnnotation(context.getElement(), WithFabric.class)
                .orElseGet(() -> nearestAnnotation(context.getParent().orElseThrow()));
    }

    private static long parseSeed(String text) {
        try {
            return text.strip().equalsIgnoreCase("random")
                    ? new SplittableRandom().nextLong()
                    : Long.parseLong(text.strip());
        } catch (NumberFormatException mistake) {
            throw new ExtensionConfigurationException(
                    SEED + " must be a whole number or 'random', not '" + text + "'", mistake);
        }
    }

    @Override
    public void afterEach(ExtensionContext context) {
        try (Muslin fabric = context.getStore(NAMESPACE).remove(Muslin.class, Muslin.class)) {
            if (fabric != null) {
                context.getExecutionException().ifPresent(failure -> failure.addSuppressed(report(fabric)));
            }
        }
    }

    private static Report report(Muslin fabric) {
        List<Incident> incidents = fabric.why();
        var text = new StringJoiner("\n\t\t")
                .add("the fabric's seed was %d (-D%s=%d repeats it), and %s"
                        .formatted(
                                fabric.seed(),
                                SEED,
                                fabric.seed(),
                                incidents.isEmpty() ? "nothing went wrong in it" : "this went wrong in it:"));
        incidents.stream().limit(SHOWN_INCIDENTS).forEach(incident -> text.add(incident.text()));
        if (incidents.size() > SHOWN_INCIDENTS) {
            text.add("and " + (incidents.size() - SHOWN_INCIDENTS) + " more");
        }
        return new Report(text.toString());
    }
}
