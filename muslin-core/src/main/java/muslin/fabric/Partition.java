package muslin.fabric;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import muslin.wire.Pkey;
import muslin.wire.PkeyTable;
import muslin.wire.PortAddress;

/** A partition as a configuration gives it: a key of 15 bits, and the GUIDs of its members' ports. */
public record Partition(int key, Set<Long> fullMembers, Set<Long> limitedMembers) {

    public Partition {
        if (key < 1 || key > Pkey.PARTITION) {
            throw new IllegalArgumentException("a partition's key is from 0x1 to 0x7fff, not 0x%x".formatted(key));
        }
        fullMembers = Set.copyOf(fullMembers);
        limitedMembers = Set.copyOf(limitedMembers);
    }

    /**
     * Gives each adapter's port its keys, and makes the switch's port that faces it enforce them. The keys that a port starts with come first and stay, since the manager is reached by them. If such a partition is listed, all but its full members are limited ones.
     */
    public static void install(List<Partition> partitions, List<? extends Node> nodes) {
        for (Node node : nodes) {
            if (!(node instanceof Switch)) {
                for (EndPort port : node.endPorts()) {
                    install(partitions, port.address(), node.port(port.address().port()));
                }
            }
        }
    }

    private static void install(List<Partition> partitions, PortAddress address, Port port) {
        var keys = new ArrayList<Integer>();
        for (int index = 0; address.pkey(index) != 0; index++) {
            keys.add(address.pkey(index));
        }
        List<Integer> inborn = keys.stream().map(key -> key & Pkey.PARTITION).toList();
        for (Partition partition : partitions) {
            boolean full = partition.fullMembers.contains(address.guid());
            int own = partition.key | (full ? Pkey.FULL_MEMBER : 0);
            if (inborn.contains(partition.key)) {
                keys.set(inborn.lastIndexOf(partition.key), own);
            } else if (full || partition.limitedMembers.contains(address.guid())) {
                keys.add(own);
            }
        }
        int[] table = keys.stream().mapToInt(Integer::intValue).toArray();
        if (!address.setPkeys(table)) {
            throw new IllegalArgumentException("%s is in %d partitions, and a port has room for %d"
                    .formatted(port.name(), table.length, PkeyTable.ENTRIES));
        }
        Port peer = port.peer();
        if (peer != null && peer.node() instanceof Switch) {
            peer.rules().partitions().set(table);
            peer.rules().checkPartitions(true, true);
        }
    }
}
