package muslin.fabric;

/** A cable between two ports. When it comes up, both wait in Init for a subnet manager. */
public final class Link {
    private final Port one;
    private final Port other;
    private final LinkRate fullRate;
    private int breaks;

    private Link(Port one, Port other, LinkRate fullRate) {
        this.one = one;
        this.other = other;
        this.fullRate = fullRate;
    }

    /** Both ports must be free. */
    public static Link connect(Port one, Port other, LinkRate rate) {
        var link = new Link(one, other, rate);
        one.plug(link, other);
        other.plug(link, one);
        link.train();
        return link;
    }

    public void disconnect() {
        interrupt();
        one.unplug();
        other.unplug();
    }

    /** What the link runs at unless it is degraded. */
    public LinkRate fullRate() {
        return fullRate;
    }

    /** Takes the link down until {@link #restore} has been called as often. */
    public void interrupt() {
        breaks++;
        train();
    }

    public void restore() {
        breaks--;
        train();
    }

    /** Recovers from an error at another rate, without going down. */
    public void retrainTo(LinkRate rate) {
        if (!rate.equals(one.rate())) {
            one.recoverAt(rate);
            other.recoverAt(rate);
            announce();
        }
    }

    private void train() {
        boolean up = breaks == 0;
        if (up == (one.state() == PortState.DOWN)) {
            one.setLinkUp(up);
            other.setLinkUp(up);
            announce();
        }
    }

    /** Watchers see both ends changed. */
    private void announce() {
        one.node().announce(one);
        other.node().announce(other);
    }
}
