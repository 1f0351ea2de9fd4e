package muslin.cli.harness;

/** Debian's OpenSM on a host of a stage's fabric. It sweeps only when a trap tells it to. */
public final class OpenSm {
    private final Stage stage;
    private final String log;
    private final Running process;

    /** The settings are lines of its configuration file. */
    public OpenSm(Stage stage, String host, String options, String... settings) {
        this.stage = stage;
        log = host + "/log";
        process = stage.start("""
                mkdir -p %1$s && printf '%%s\\n' 'force_log_flush TRUE' 'sweep_interval 0' >%1$s/settings && cat >>%1$s/settings <<END
                %3$s
                END
                OSM_CACHE_DIR=$PWD/%1$s OSM_TMP_DIR=$PWD/%1$s exec muslin on %1$s opensm -F %1$s/settings -f %1$s/log %2$s
                """.formatted(host, options, String.join("\n", settings)));
    }

    public String log() {
        return stage.run("cat " + log + " 2>/dev/null; true");
    }

    public OpenSm awaitLog(String text, int times) {
        Running.await(
                () -> log().lines().filter(line -> line.contains(text)).count() >= times,
                () -> times + " times '" + text + "' from " + process + log());
        return this;
    }

    public OpenSm awaitSubnetUp() {
        return awaitLog("SUBNET UP", 1);
    }

    public void kill() {
        process.kill();
        process.status();
    }
}
