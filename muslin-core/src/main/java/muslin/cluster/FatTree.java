package muslin.cluster;

/**
 * The switches of a folded Clos network, leaves first. The top tier faces down with all its ports, and the middle ones
 * with half. A tier is made of groups, each with the same hosts below it and one switch in every plane.
 */
final class FatTree {
    private final int radix;
    private final int levels;
    private final int leafUplinks;

    /** The leaves have {@code oversubscription} ports down for each one up. */
    FatTree(int radix, int levels, int oversubscription) {
        if (radix % 2 != 0) {
            throw new IllegalArgumentException("radix must be even, not " + radix);
        }
        if (radix % (oversubscription + 1) != 0) {
            throw new IllegalArgumentException(
                    "a leaf's %d ports do not divide as %d:1".formatted(radix, oversubscription));
        }
        this.radix = radix;
        this.levels = levels;
        leafUplinks = levels == 1 ? 0 : radix / (oversubscription + 1);
    }

    int portsDownPerLeaf() {
        return radix - leafUplinks;
    }

    double mostLeaves() {
        return levels == 1 ? 1 : radix * Math.pow(radix / 2.0, levels - 2);
    }

    /** Makes the hosts, still without cables, and the switches with the cables between them. */
    void build(Wiring wiring, double hosts, double leaves) {
        if (leaves > mostLeaves()) {
            throw new IllegalArgumentException("these hosts need %.0f leaves, and radix=%d,levels=%d has only %.0f"
                    .formatted(leaves, radix, levels, mostLeaves()));
        }
        double switches = leaves;
        double groups = leaves;
        double planes = 1;
        for (int tier = 0; tier < levels - 1; tier++) {
            planes *= parents(tier, groups);
            groups = Math.ceil(groups / groupsPerParent(tier));
            switches += groups * planes;
        }
        wiring.populate(hosts, switches, radix);
        cable(wiring, (int) leaves);
    }

    private void cable(Wiring wiring, int leaves) {
        int first = 0;
        int groups = leaves;
        int planes = 1;
        for (int tier = 0; tier < levels - 1; tier++) {
            int parents = parents(tier, groups);
            int parallel = uplinks(tier) / parents;
            int above = first + groups * planes;
            for (int i = 0; i < groups * planes; i++) {
                int group = i / planes;
                for (int up = 0; up < uplinks(tier); up++) {
                    wiring.join(
                            first + i,
                            radix - uplinks(tier) + up,
                            above + (group / groupsPerParent(tier) * parents + up / parallel) * planes + i % planes,
                            group % groupsPerParent(tier) * parallel + up % parallel);
                }
            }
            first = above;
            groups = Math.ceilDiv(groups, groupsPerParent(tier));
            planes *= parents;
        }
    }

    private int uplinks(int tier) {
        return tier == 0 ? leafUplinks : radix / 2;
    }

    private int groupsPerParent(int tier) {
        return tier == levels - 2 ? radix : radix / 2;
    }

    /** How many switches a switch has above it. A top tier with ports to spare has fewer, with parallel cables. */
    private int parents(int tier, double groups) {
        int uplinks = uplinks(tier);
        int parents = tier == levels - 2 ? 1 : uplinks;
        while (uplinks % parents != 0 || (tier == levels - 2 && groups * uplinks > radix * parents)) {
            parents++;
        }
        return parents;
    }
}
