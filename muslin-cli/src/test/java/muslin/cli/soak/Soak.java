package muslin.cli.soak;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import muslin.cli.harness.Dialogue;
import muslin.cli.harness.Running;
import muslin.cli.harness.Stage;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** {@code scripts/soak}. Each cycle has mild faults, then harsh ones with kills and a failover, then a recovery. */
public final class Soak {
    static final int HOSTS = 16;

    private static final int FIRST_PORT = 18_600;
    private static final int DATAGRAM_COUPLES = 2;
    private static final int STEPS_OF_A_PHASE = 12;
    private static final Duration STEP = Duration.ofMillis(700);

    /** One under the built-in manager, and two to compare. */
    private static final int LEAST_CYCLES = 3;

    private static final List<String> MUST_MOVE = List.of(
            "port_xmit_data",
            "port_rcv_errors",
            "link_downed",
            "rc_acks",
            "rc_resends",
            "rc_timeouts",
            "rc_dupreq",
            "seq_naks");

    private final Stage stage;
    private final SplittableRandom random;
    private final Mischief mischief;
    private final Pings pings;
    private final Managers managers;
    private final List<Couple> couples = new ArrayList<>();
    private final List<Footprint> footprints = new ArrayList<>();
    private final List<String> deedsOfCycle = new ArrayList<>();
    private final long pid;
    private final Instant start = Instant.now();
    private int cycles;
    private int faults;
    private int kills;
    private int stops;

    private Soak(Stage stage, long seed) {
        this.stage = stage;
        random = new SplittableRandom(seed);
        mischief = new Mischief(random.split());
        pings = new Pings(stage, random.split());
        managers = new Managers(stage);
        stage.compile("verbs-check", "-libverbs", "-lpthread");
        stage.compile("cm-connections", "-lrdmacm", "-libverbs");
        stage.run("muslin up --detach -t fat-tree:radix=4,levels=3 --seed " + seed);
        // The fabric's directory does not outlast a crash.
        stage.run("ln $MUSLIN_TMPDIR/*/log log");
        pid = json("status").get("pid").asLong();
    }

    public static void main(String[] arguments) throws IOException {
        Duration length = Duration.ofMinutes(Long.parseLong(arguments[0]));
        long seed = Long.parseLong(arguments[1]);
        System.out.printf("Soaking for %d minutes with seed %d%n", length.toMinutes(), seed);
        var stage = new Stage();
        Runtime.getRuntime().addShutdownHook(new Thread(stage::close));
        var soak = new Soak(stage, seed);
        try {
            soak.run(length);
            System.out.printf(
                    "PASSED with seed %d: no wrong byte, no lost or doubled completion, no hang, no growth%n", seed);
        } catch (AssertionError failure) {
            System.out.println("This cycle: " + soak.deedsOfCycle);
            System.out.print(stage.run("tail -n 40 log; timeout 20 muslin why | tail -n 40"));
            System.out.println(failure.getMessage());
            System.out.printf("FAILED with seed %d after %d whole cycles%n", seed, soak.cycles);
            System.exit(1);
        }
    }

    static String anyHost(SplittableRandom random) {
        return "node" + random.nextInt(1, HOSTS + 1);
    }

    private void run(Duration length) {
        startCouples();
        awaitProgress();
        while (cycles < LEAST_CYCLES || elapsed().compareTo(length) < 0) {
            deedsOfCycle.clear();
            long breaks = total(Couple::breaks);
            phase(this::mildStep);
            awaitProgress();
            if (total(Couple::breaks) > breaks) {
                throw new AssertionError("mild faults broke a connection: " + dialogues());
            }
            managers.killMaster();
            phase(this::harshStep);
            recover();
            // The first fifth is the built-in manager's, and lets the JVM settle.
            if (!footprints.isEmpty() || managers.failovers > 0) {
                footprints.add(Footprint.of(stage, pid));
            } else if (elapsed().compareTo(length.dividedBy(5)) > 0) {
                managers.takeOver();
            }
            System.out.printf(
                    "%4d s: cycle %d, %,d messages, %d breaks %s%n",
                    elapsed().toSeconds(),
                    ++cycles,
                    total(Couple::messages),
                    total(Couple::breaks),
                    footprints.isEmpty() ? "" : footprints.getLast());
        }
        conclude();
    }

    private void startCouples() {
        var hosts = new ArrayList<>(
                IntStream.rangeClosed(1, HOSTS).mapToObj(n -> "node" + n).toList());
        Collections.shuffle(hosts, random);
        for (int i = 0; i < HOSTS; i += 2) {
            addCouple("mixed", hosts.get(i), hosts.get(i + 1));
        }
        addCouple("mixed", hosts.getFirst(), hosts.getFirst());
        for (int i = 0; i < DATAGRAM_COUPLES; i++) {
            addCouple("datagrams", hosts.get(i), hosts.get(HOSTS - 1 - i));
        }
    }

    private void addCouple(String name, String server, String client) {
        int port = FIRST_PORT + couples.size();
        SplittableRandom seeds = random.split();
        couples.add(new Couple(
                name + " of " + server + " and " + client,
                () -> new Dialogue(stage, name, port, server, client, seeds.nextLong(Long.MAX_VALUE))));
    }

    private void phase(Runnable step) {
        for (int i = 0; i < STEPS_OF_A_PHASE; i++) {
            step.run();
            pings.tend();
            LockSupport.parkNanos(STEP.toNanos());
            couples.forEach(Couple::tend);
        }
    }

    private void mildStep() {
        inject(mischief.mild());
        Couple couple = couples.get(random.nextInt(couples.size()));
        long side = couple.dialogue().sides().get(random.nextInt(2)).pid();
        if (random.nextInt(4) == 0) {
            deedsOfCycle.add("stop a side of " + couple.name);
            stage.run("kill -STOP %d; sleep 0.5; kill -CONT %1$d".formatted(side));
            stops++;
        }
    }

    private void harshStep() {
        inject(random.nextInt(4) == 0 ? mischief.mild() : mischief.harsh());
        Couple couple = couples.get(random.nextInt(couples.size()));
        int side = random.nextInt(2);
        if (random.nextBoolean() && couple.isTalking()) {
            deedsOfCycle.add("kill a side of " + couple.name);
            couple.killSide(side);
            kills++;
        }
    }

    private void inject(String fault) {
        deedsOfCycle.add(fault);
        Running command = stage.start("muslin fault " + fault);
        // A host whose programs are between two connections has no QP to fail.
        if (!fault.startsWith("qp-error") || command.status() != 2) {
            command.succeed();
            faults++;
        }
    }

    /** With the faults gone, everything must work again. */
    private void recover() {
        stage.run("muslin fault clear");
        managers.recover();
        Running.await(
                () -> json("status").get("active_links").equals(json("status").get("links")),
                () -> "every link to be Active");
        Running.await(
                () -> {
                    couples.forEach(Couple::tend);
                    return couples.stream().allMatch(Couple::isTalking);
                },
                () -> "a fresh start of " + dialogues());
        pings.awaitEnd();
        pings.requireSuccess();
        String server = anyHost(random);
        Running listening = stage.start("muslin on " + server + " cm-connections 100 " + FIRST_PORT);
        listening.awaitOutput("listening");
        stage.run("muslin on " + anyHost(random) + " cm-connections 100 " + FIRST_PORT + " " + server);
        listening.succeed();
        awaitProgress();
    }

    private void awaitProgress() {
        Dialogue.awaitReports(dialogues(), 2);
    }

    private void conclude() {
        dialogues().forEach(Dialogue::kill);
        Running.await(
                () -> Stream.of("queue_pairs", "memory_regions", "packets_in_flight")
                        .map(json("status")::get)
                        .allMatch(count -> count.asLong() == 0),
                () -> "an empty fabric: " + json("status"));
        String log = stage.run("cat log");
        if (!log.isEmpty()) {
            throw new AssertionError("the fabric has complained: " + log);
        }
        JsonNode ports = json("counters").get("ports");
        var counters = new LinkedHashMap<String, Long>();
        MUST_MOVE.forEach(name -> counters.put(
                name,
                ports.valueStream()
                        .filter(port -> port.get("node").asString().startsWith("node"))
                        .mapToLong(port -> port.findPath(name).asLong())
                        .sum()));
        System.out.printf("Ran:      %d s, %d cycles, %d hosts%n", elapsed().toSeconds(), cycles, HOSTS);
        System.out.printf(
                "Checked:  %,d messages, %,d bytes; %d of %d runs of rping got through%n",
                total(Couple::messages), total(Couple::bytes), pings.finished, pings.started);
        System.out.printf(
                "Endured:  %d faults, %d kills, %d stops, %d failovers, %d broken connections%n",
                faults, kills, stops, managers.failovers, total(Couple::breaks));
        System.out.println("Counters: " + counters);
        if (counters.containsValue(0L)) {
            throw new AssertionError("a counter has not moved");
        }
        System.out.println("Fabric:   " + Footprint.requireFlat(footprints));
        stage.run("muslin down");
    }

    private Duration elapsed() {
        return Duration.between(start, Instant.now());
    }

    private List<Dialogue> dialogues() {
        return couples.stream().map(Couple::dialogue).toList();
    }

    private long total(ToLongFunction<Couple> figure) {
        return couples.stream().mapToLong(figure).sum();
    }

    private JsonNode json(String command) {
        return new JsonMapper().readTree(stage.run("muslin " + command + " --json"));
    }
}
