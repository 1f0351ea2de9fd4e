package muslin.cli.soak;

import java.util.SplittableRandom;

/** Draws the arguments of {@code muslin fault}. */
final class Mischief {
    private static final int SWITCHES = 20;
    private static final int RADIX = 4;

    private final SplittableRandom random;

    Mischief(SplittableRandom random) {
        this.random = random;
    }

    /** One that RC must ride out. */
    String mild() {
        String lasting = " --for " + random.nextInt(500, 4000) + "ms";
        return switch (random.nextInt(7)) {
                    case 0 -> "drop " + link() + " --rate 0.002";
                    case 1 -> "corrupt " + link() + " --rate 0.002";
                    case 2 -> "duplicate " + link() + " --rate 0.05";
                    case 3 -> "reorder " + link() + " --rate 0.002";
                    case 4 -> "delay " + link() + " --rate 0.01 --by " + random.nextInt(1, 500) + "us";
                    case 5 -> "degrade " + link() + " --width 1x";
                    default -> "slow-host " + Soak.anyHost(random) + " --by " + random.nextInt(1, 5) + "us";
                }
                + lasting;
    }

    /** One that may break a connection. */
    String harsh() {
        String lasting = " --for " + random.nextInt(10, 1500) + "ms";
        return switch (random.nextInt(6)) {
            case 0, 1 -> "link-down " + link() + lasting;
            case 2 -> "silence " + (random.nextBoolean() ? Soak.anyHost(random) : anySwitch()) + lasting;
            case 3 -> "drop " + link() + " --rate 0.3" + lasting;
            case 4 -> "reorder " + link() + " --rate 0.05 --by " + random.nextInt(1, 50) + "ms" + lasting;
            default -> "qp-error " + Soak.anyHost(random);
        };
    }

    private String link() {
        return random.nextBoolean() ? Soak.anyHost(random) : anySwitch() + ":" + random.nextInt(1, RADIX + 1);
    }

    private String anySwitch() {
        return "switch" + random.nextInt(1, SWITCHES + 1);
    }
}
