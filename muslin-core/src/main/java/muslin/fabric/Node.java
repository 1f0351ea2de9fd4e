package muslin.fabric;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** An adapter or a switch. */
public abstract class Node {
    /** No vendor's: locally administered, as the generated GUIDs are. */
    public static final int VENDOR_ID = 0x02_4D55;

    public static final int DEVICE_ID = 0x0001;

    private final String name;
    private final String description;
    private final long guid;
    private final List<Consumer<Port>> watchers = new ArrayList<>(0);

    protected Node(String name, String description, long guid) {
        this.name = name;
        this.description = description;
        this.guid = guid;
    }

    public final String name() {
        return name;
    }

    public final String description() {
        return description;
    }

    public final long guid() {
        return guid;
    }

    /** The physical ports, from port 1 on. */
    public abstract List<Port> ports();

    /** The ports that have LIDs: all of an adapter's, or a switch's port 0. */
    public abstract List<? extends EndPort> endPorts();

    /** The watcher is told whenever a port's state or rate has changed. */
    public final void watch(Consumer<Port> watcher) {
        watchers.add(watcher);
    }

    final void announce(Port port) {
        for (int i = 0; i < watchers.size(); i++) {
            watchers.get(i).accept(port);
        }
    }

    public final boolean hasPort(int number) {
        return number >= 1 && number <= ports().size();
    }

    public final Port port(int number) {
        return ports().get(number - 1);
    }
}
