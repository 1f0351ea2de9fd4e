package muslin.api;

import java.util.function.Consumer;
import java.util.stream.IntStream;
import muslin.text.Nearest;
import muslin.text.Numbers;
import muslin.transport.Access;
import muslin.transport.Limits;
import muslin.transport.QpAttributes;
import muslin.transport.QpType;
import muslin.wire.Mtu;
import muslin.wire.PortAddress;

/** A QP's service, depth and attributes. It is immutable. Timers are given as the codes that verbs use. */
public final class QpOptions {
    final QpType type;
    final int depth;
    final int sl;

    private final Consumer<QpAttributes> changes;

    private QpOptions(QpType type, int depth, int sl, Consumer<QpAttributes> changes) {
        this.type = type;
        this.depth = depth;
        this.sl = sl;
        this.changes = changes;
    }

    private static QpOptions of(QpType type) {
        return new QpOptions(type, 256, 0, attributes -> {
            attributes.access = Access.ALL;
            attributes.mtuCode = Mtu.MAX_CODE;
            attributes.timeout = 14;
            attributes.retryCount = 7;
            attributes.rnrRetry = 7;
            attributes.minRnrTimer = 12;
            attributes.maxReads = Limits.READS_IN_FLIGHT;
            attributes.maxPeerReads = Limits.READS_IN_FLIGHT;
        });
    }

    /** Reliable Connected: every operation, in order and exactly once. */
    public static QpOptions reliable() {
        return of(QpType.RC);
    }

    /** Unreliable Connected: sends and writes, which may be lost. */
    public static QpOptions unreliable() {
        return of(QpType.UC);
    }

    /** Unreliable Datagram: sends of one packet, to any QP that has the same Q_Key. */
    public static QpOptions datagram(int qkey) {
        return of(QpType.UD).with(attributes -> attributes.qkey = qkey);
    }

    /** How many sends, and how many receives, may be outstanding. The default is 256. */
    public QpOptions depth(int requests) {
        return new QpOptions(type, checked("the depth", requests, 1, Limits.QUEUE_DEPTH), sl, changes);
    }

    /** From 0, the default, to 15. */
    public QpOptions serviceLevel(int level) {
        return new QpOptions(type, depth, checked("the service level", level, 0, 15), changes);
    }

    /** 256, 512, 1024, 2048 or 4096, the default. Both sides of a connection must agree. */
    public QpOptions mtu(int bytes) {
        int code = Nearest.choice(
                "an MTU",
                String.valueOf(bytes),
                IntStream.rangeClosed(1, Mtu.MAX_CODE).boxed().toList(),
                each -> String.valueOf(Mtu.bytes(each)));
        return with(attributes -> attributes.mtuCode = code);
    }

    /** An ACK is awaited for 4.096 µs times two to this power, or with 0 for ever. The default is 14, or 67 ms. */
    public QpOptions timeout(int code) {
        checked("the timeout", code, 0, 31);
        return with(attributes -> attributes.timeout = code);
    }

    /** How often an unanswered request is sent again, up to 7, the default. */
    public QpOptions retries(int count) {
        checked("the number of retries", count, 0, 7);
        return with(attributes -> attributes.retryCount = count);
    }

    /** How often a send that found no receive is sent again. 7, the default, stands for no limit. */
    public QpOptions rnrRetries(int count) {
        checked("the number of RNR retries", count, 0, 7);
        return with(attributes -> attributes.rnrRetry = count);
    }

    /** How long the peer is told to wait when it finds no receive here. The default is 12, or 0.64 ms. */
    public QpOptions minRnrTimer(int code) {
        checked("the RNR timer", code, 0, 31);
        return with(attributes -> attributes.minRnrTimer = code);
    }

    /** The QP's partition, as an index into the port's P_Key table. The default is 0. */
    public QpOptions pkeyIndex(int index) {
        checked("the P_Key index", index, 0, PortAddress.PKEYS - 1);
        return with(attributes -> attributes.pkeyIndex = index);
    }

    private QpOptions with(Consumer<QpAttributes> change) {
        return new QpOptions(type, depth, sl, changes.andThen(change));
    }

    QpAttributes attributes() {
        var attributes = new QpAttributes();
        changes.accept(attributes);
        return attributes;
    }

    static int checked(String what, int value, int lowest, int highest) {
        return (int) Numbers.whole(what, String.valueOf(value), lowest, highest);
    }
}
