package muslin.transport;

import java.util.HashMap;
import java.util.Map;
import muslin.engine.Engine;

/** What RC must mind when its peers are other machines: no credits protect their buffers, and their software pauses. */
public final class RealPeers {
    /** The time-out code that a shorter one is raised to: 67 ms. */
    public static final int LEAST_TIMEOUT = 14;

    private final Engine engine;
    private final int bufferPackets;
    private final Map<Integer, SendWindow> windows = new HashMap<>();

    RealPeers(Engine engine, int bufferPackets) {
        this.engine = engine;
        this.bufferPackets = bufferPackets;
    }

    SendWindow windowTo(int lid) {
        return windows.computeIfAbsent(lid, _ -> new SendWindow(engine, bufferPackets));
    }
}
