package muslin.fabric;

import org.jspecify.annotations.Nullable;

/** A cable between two ports. When it comes up, both wait in Init for a subnet manager. */
public final class Link {
    private final Port one;
    private final Port other;
    private final LinkRate fullRate;
    /** The best that the cable can do at present. */
    private LinkRate limit;

    private int breaks;

    private Link(Port one, Port other, LinkRate fullRate) {
        this.one = one;
        this.other = other;
        this.fullRate = fullRate;
        limit = fullRate;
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

    /** Recovers from an error at another rate, without going down if both ends tolerate it. */
    public void retrainTo(LinkRate rate) {
        limit = rate;
        LinkRate agreed = isPlugged() ? agreedRate() : null;
        if (agreed == null || one.state() == PortState.DOWN) {
            train();
        } else if (!one.toleratesWidth(agreed.width()) || !other.toleratesWidth(agreed.width())) {
            bounce();
        } else if (!agreed.equals(one.rate())) {
            one.recoverAt(agreed);
            other.recoverAt(agreed);
            announce();
        }
    }

    /** Goes down, and comes up again if it can. */
    void bounce() {
        interrupt();
        restore();
    }

    void train() {
        LinkRate agreed = breaks == 0 && !one.isDisabled() && !other.isDisabled() ? agreedRate() : null;
        if (isPlugged() && (agreed != null) == (one.state() == PortState.DOWN)) {
            one.setLink(agreed);
            other.setLink(agreed);
            announce();
        }
    }

    /** A fault can outlast its cable, and must then leave the ports' next one alone. */
    private boolean isPlugged() {
        return equals(one.link());
    }

    private @Nullable LinkRate agreedRate() {
        return one.choices().agreeWith(other.choices(), limit);
    }

    /** Watchers see both ends changed. */
    private void announce() {
        one.node().announce(one);
        other.node().announce(other);
    }
}
