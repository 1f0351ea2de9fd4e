package muslin.cli.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;
import org.openqa.selenium.remote.RemoteWebDriver;

/** Headless Chromium from the PATH, which reaches nothing but the loopback address. */
public final class Browser implements AutoCloseable {
    private final ChromeDriverService service;
    private final RemoteWebDriver driver;

    public Browser(Path downloads) throws IOException {
        var options = new ChromeOptions()
                .setBinary(onPath("chromium").toFile())
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--no-proxy-server",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                        "--window-size=1400,950")
                .setExperimentalOption("prefs", Map.of("download.default_directory", downloads.toString()));
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        options.setCapability("goog:loggingPrefs", Map.of(LogType.BROWSER, "SEVERE"));
        service = new ChromeDriverService.Builder()
                .usingDriverExecutable(onPath("chromedriver").toFile())
                .build();
        service.start();
        driver = new RemoteWebDriver(service.getUrl(), options, false);
    }

    private static Path onPath(String program) {
        return Stream.of(System.getenv("PATH").split(":", -1))
                .map(directory -> Path.of(directory, program))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseThrow(() -> new AssertionError(program + " is not on the PATH"));
    }

    public void open(String url) {
        driver.get(url);
    }

    public Object evaluate(String expression, Object... arguments) {
        return driver.executeScript("return " + expression, arguments);
    }

    /** Of the first element that fits, or empty. Cells are parted by tabs. */
    public String text(String selector) {
        return (String) evaluate("document.querySelector(arguments[0])?.innerText ?? ''", selector);
    }

    public void awaitText(String selector, String part) {
        await(selector, text -> text.contains(part));
    }

    public String await(String selector, Predicate<String> condition) {
        for (int tries = 0; tries < 300; tries++) {
            String text = text(selector);
            if (condition.test(text)) {
                return text;
            }
            LockSupport.parkNanos(100_000_000);
        }
        throw new AssertionError("gave up on " + selector + ": " + errors() + "\n" + text("body"));
    }

    /** Waits until the element is there and enabled. */
    public void click(String selector) {
        await(selector + ":not(:disabled)", text -> !text.isEmpty());
        driver.findElement(By.cssSelector(selector)).click();
    }

    /** At so many pixels from the element's centre. */
    public void clickAt(String selector, int x, int y) {
        new Actions(driver)
                .moveToElement(driver.findElement(By.cssSelector(selector)), x, y)
                .click()
                .perform();
    }

    /** Replaces what the field has, and presses Enter. */
    public void enter(String selector, String text) {
        driver.findElement(By.cssSelector(selector)).sendKeys(Keys.chord(Keys.CONTROL, "a"), text, Keys.ENTER);
    }

    /** What the console has had since the last call. */
    public List<String> errors() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .map(LogEntry::getMessage)
                .toList();
    }

    public void screenshot(Path file) throws IOException {
        Files.write(file, driver.getScreenshotAs(OutputType.BYTES));
    }

    @Override
    public void close() {
        try {
            driver.quit();
        } finally {
            service.stop();
        }
    }
}
