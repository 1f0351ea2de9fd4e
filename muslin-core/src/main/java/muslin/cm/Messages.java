package muslin.cm;

import static muslin.wire.ib.Cm.AT;

import java.util.Arrays;
import muslin.wire.Lrh;
import muslin.wire.Mad;
import muslin.wire.ib.Cm;
import muslin.wire.ib.CmReply;
import muslin.wire.ib.CmRequest;
import org.jspecify.annotations.Nullable;

/** Writes and reads the bytes of CM MADs. */
final class Messages {
    private Messages() {}

    static byte[] create(Cm.Message message, long transaction, int localId, int remoteId, byte[] privateData) {
        byte[] bytes = Mad.request(Cm.CLASS, Cm.VERSION, Cm.SEND, message.id(), transaction);
        Cm.LOCAL_ID.set(bytes, AT, localId);
        Cm.REMOTE_ID.set(bytes, AT, remoteId);
        System.arraycopy(privateData, 0, bytes, Mad.BYTES - message.privateBytes(), privateData.length);
        return bytes;
    }

    /** Null for any other MAD, and for the messages that load an alternate path. */
    static Cm.@Nullable Message kindOf(Mad mad) {
        if (mad.get(Mad.CLASS) == Cm.CLASS
                && mad.get(Mad.CLASS_VERSION) == Cm.VERSION
                && mad.get(Mad.METHOD) == Cm.SEND) {
            for (Cm.Message message : Cm.Message.values()) {
                if (message.id() == mad.get(Mad.ATTRIBUTE)) {
                    return message;
                }
            }
        }
        return null;
    }

    /** All of the field: the wire does not say how much of it was filled. */
    static byte[] privateData(Cm.Message message, byte[] bytes) {
        return Arrays.copyOfRange(bytes, Mad.BYTES - message.privateBytes(), Mad.BYTES);
    }

    static void putRequest(byte[] bytes, Terms terms, Path path) {
        CmRequest.QPN.set(bytes, AT, terms.qpn());
        CmRequest.RESPONDER_RESOURCES.set(bytes, AT, terms.responderResources());
        CmRequest.INITIATOR_DEPTH.set(bytes, AT, terms.initiatorDepth());
        CmRequest.FLOW_CONTROL.set(bytes, AT, terms.flowControl());
        CmRequest.RETRY_COUNT.set(bytes, AT, terms.retryCount());
        CmRequest.RNR_RETRY.set(bytes, AT, terms.rnrRetry());
        CmRequest.SRQ.set(bytes, AT, terms.srq());

        CmRequest.LOCAL_GID.set(bytes, AT, path.source());
        CmRequest.REMOTE_GID.set(bytes, AT, path.destination());
        CmRequest.LOCAL_LID.set(bytes, AT, orPermissive(path.slid()));
        CmRequest.REMOTE_LID.set(bytes, AT, orPermissive(path.dlid()));
        CmRequest.FLOW_LABEL.set(bytes, AT, path.flowLabel());
        CmRequest.HOP_LIMIT.set(bytes, AT, path.hopLimit());
        CmRequest.SUBNET_LOCAL.set(bytes, AT, path.hopLimit() <= 1);
        CmRequest.TRAFFIC_CLASS.set(bytes, AT, path.trafficClass());
        CmRequest.PKEY.set(bytes, AT, path.pkey());
        CmRequest.SL.set(bytes, AT, path.sl());
        CmRequest.MTU.set(bytes, AT, path.mtu());
        CmRequest.RATE.set(bytes, AT, path.rate());
        CmRequest.ACK_TIMEOUT.set(bytes, AT, path.roundTrip());
    }

    /** A REQ for a path without LIDs has the permissive one. */
    private static int orPermissive(int lid) {
        return lid == 0 ? Lrh.PERMISSIVE_LID : lid;
    }

    private static int orNone(int lid) {
        return lid == Lrh.PERMISSIVE_LID ? 0 : lid;
    }

    static Terms termsOfRequest(byte[] bytes) {
        return new Terms(
                CmRequest.QPN.get(bytes, AT),
                0,
                CmRequest.RESPONDER_RESOURCES.get(bytes, AT),
                CmRequest.INITIATOR_DEPTH.get(bytes, AT),
                CmRequest.FLOW_CONTROL.isSet(bytes, AT),
                CmRequest.RETRY_COUNT.get(bytes, AT),
                CmRequest.RNR_RETRY.get(bytes, AT),
                CmRequest.SRQ.isSet(bytes, AT),
                privateData(Cm.Message.REQ, bytes));
    }

    /** The path back to the sender of a REQ. */
    static Path pathOfRequest(byte[] bytes) {
        return new Path(
                CmRequest.REMOTE_GID.get(bytes, AT),
                CmRequest.LOCAL_GID.get(bytes, AT),
                orNone(CmRequest.REMOTE_LID.get(bytes, AT)),
                orNone(CmRequest.LOCAL_LID.get(bytes, AT)),
                CmRequest.FLOW_LABEL.get(bytes, AT),
                CmRequest.HOP_LIMIT.get(bytes, AT),
                CmRequest.TRAFFIC_CLASS.get(bytes, AT),
                CmRequest.PKEY.get(bytes, AT),
                CmRequest.SL.get(bytes, AT),
                CmRequest.MTU.get(bytes, AT),
                CmRequest.RATE.get(bytes, AT),
                Math.max(0, CmRequest.ACK_TIMEOUT.get(bytes, AT) - 1));
    }

    static void putReply(byte[] bytes, Terms terms) {
        CmReply.QPN.set(bytes, AT, terms.qpn());
        CmReply.RESPONDER_RESOURCES.set(bytes, AT, terms.responderResources());
        CmReply.INITIATOR_DEPTH.set(bytes, AT, terms.initiatorDepth());
        CmReply.FLOW_CONTROL.set(bytes, AT, terms.flowControl());
        CmReply.RNR_RETRY.set(bytes, AT, terms.rnrRetry());
        CmReply.SRQ.set(bytes, AT, terms.srq());
    }

    static Terms termsOfReply(byte[] bytes) {
        return new Terms(
                CmReply.QPN.get(bytes, AT),
                0,
                CmReply.RESPONDER_RESOURCES.get(bytes, AT),
                CmReply.INITIATOR_DEPTH.get(bytes, AT),
                CmReply.FLOW_CONTROL.isSet(bytes, AT),
                0,
                CmReply.RNR_RETRY.get(bytes, AT),
                CmReply.SRQ.isSet(bytes, AT),
                privateData(Cm.Message.REP, bytes));
    }
}
