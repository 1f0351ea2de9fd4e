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
    private long guid;
    private String description;
    private long systemGuid;
    private int vendorId = VENDOR_ID;
    private int deviceId = DEVICE_ID;
    private final List<Consumer<Port>> watchers = new ArrayList<>(0);

    protected Node(String name, String description, long guid) {
        this.name = name;
        this.description = description;
        this.guid = guid;
        systemGuid = guid;
    }

    public final String name() {
        return name;
    }

    public final String description() {
        return description;
    }

    public final void setDescription(String text) {
        description = text;
    }

    public final long guid() {
        return guid;
    }

    public final void setGuid(long changed) {
        guid = changed;
    }

    /** What the nodes of one chassis or card share. */
    public final long systemGuid() {
        return systemGuid;
    }

    public final int vendorId() {
        return vendorId;
    }

    public final int deviceId() {
        return deviceId;
    }

    /** Makes this node pass for a vendor's product. */
    public final void identify(long systemImageGuid, int vendor, int device) {
        systemGuid = systemImageGuid;
        vendorId = vendor;
        deviceId = device;
    }

    /** A router is an end node here: it forwards nothing. */
    public boolean isRouter() {
        return false;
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
