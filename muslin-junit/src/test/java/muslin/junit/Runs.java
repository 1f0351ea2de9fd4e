package muslin.junit;

import java.util.Map;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

/** Runs tests from inside a test. */
final class Runs {
    private Runs() {}

    static TestExecutionSummary of(DiscoverySelector tests, Map<String, String> properties) {
        var listener = new SummaryGeneratingListener();
        LauncherFactory.create()
                .execute(
                        LauncherDiscoveryRequestBuilder.request()
                                .selectors(tests)
                                .enableImplicitConfigurationParameters(false)
                                .configurationParameters(properties)
                                .build(),
                        listener);
        return listener.getSummary();
    }
}
