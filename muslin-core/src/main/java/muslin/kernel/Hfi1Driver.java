package muslin.kernel;

import java.util.EnumMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.stream.IntStream;
import muslin.abi.StructValue;
import muslin.adapter.AdapterPort;
import muslin.adapter.ContextDump;
import muslin.fabric.Channels;
import muslin.fabric.LaneLoss;
import muslin.fabric.LinkChoices;
import muslin.fabric.Port;
import muslin.fabric.PortCounter;
import muslin.mgmt.Gauge;
import muslin.mgmt.opa.OpaPortView;
import muslin.transport.TransportCounter;

/** An Omni-Path adapter, as Linux's hfi1 driver shows it. Its counters of hardware that the model lacks are left out. */
final class Hfi1Driver implements Driver {
    private static final Map<TransportCounter, String> TRANSPORT = new EnumMap<>(Map.ofEntries(
            Map.entry(TransportCounter.RC_RESENDS, "RcResend"),
            Map.entry(TransportCounter.RC_ACKS, "RcAcks"),
            Map.entry(TransportCounter.RC_QACKS, "RcQacks"),
            Map.entry(TransportCounter.RC_DELAYED_COMP, "RcDelayComp"),
            Map.entry(TransportCounter.RC_TIMEOUTS, "RcTimeOut"),
            Map.entry(TransportCounter.RC_CRWAITS, "RcCrWait"),
            Map.entry(TransportCounter.RNR_NAKS, "RnrNak"),
            Map.entry(TransportCounter.SEQ_NAKS, "SeqNak"),
            Map.entry(TransportCounter.OTHER_NAKS, "OtherNak"),
            Map.entry(TransportCounter.RDMA_SEQ, "RdmaSeq"),
            Map.entry(TransportCounter.RC_SEQNAK, "RcSeqNak"),
            Map.entry(TransportCounter.RC_DUPREQ, "RcDupRew"),
            Map.entry(TransportCounter.PKT_DROPS, "PktDrop"),
            Map.entry(TransportCounter.LOOP_PKTS, "LoopPkts")));

    private static final Map<PortCounter, String> LINK = new EnumMap<>(Map.of(
            PortCounter.XMIT_PACKETS, "TxPkt",
            PortCounter.RCV_PACKETS, "RxPkt",
            PortCounter.XMIT_WAIT, "TxWait",
            PortCounter.LINK_DOWNED, "SwLinkDown",
            PortCounter.XMIT_DISCARDS, "XmitDscd",
            PortCounter.XMIT_CONSTRAINT_ERRORS, "XmitCstrErr",
            PortCounter.RCV_CONSTRAINT_ERRORS, "RcvCstrErr"));

    private static final Map<PortCounter, String> LANE = new EnumMap<>(Map.of(
            PortCounter.XMIT_DATA, "TxFlitVL", PortCounter.XMIT_PACKETS, "TxPktVL", PortCounter.XMIT_WAIT, "TxWaitVL"));

    private static final Map<Channels.Table, String> TABLES =
            new EnumMap<>(Map.of(Channels.Table.SL_TO_SC, "sl2sc/", Channels.Table.SC_TO_VL, "sc2vl/"));

    @Override
    public void amendPort(Sysfs sysfs, String directory, AdapterPort port) {
        Port link = port.link();
        sysfs.live(directory + "cap_mask", () -> "0x" + HexFormat.of().toHexDigits(OpaPortView.capabilities(port)));
        sysfs.remove(directory + "sl2vl/");
        TABLES.forEach((table, name) -> IntStream.range(0, Channels.COUNT)
                .forEach(index -> sysfs.live(
                        directory + name + index,
                        () -> link.laneMap().channels().get(table, index))));
        for (int vl = 0; vl < Port.LANES; vl++) {
            int lane = vl;
            sysfs.live(
                    directory + "vl2mtu/" + vl,
                    () -> OpaPortView.LANES.contains(lane) ? link.rules().mtuBytes(lane) : 0);
        }
        addCounters(sysfs, directory + "hw_counters/", port);
    }

    private static void addCounters(Sysfs sysfs, String directory, AdapterPort port) {
        Port link = port.link();
        sysfs.remove(directory);
        TRANSPORT.forEach((counter, name) ->
                sysfs.live(directory + name, () -> port.counters().get(counter)));
        LINK.forEach((counter, name) ->
                sysfs.live(directory + name, () -> link.counters().get(counter)));
        sysfs.live(directory + "TxWords", () -> 2 * link.counters().get(PortCounter.XMIT_DATA));
        sysfs.live(directory + "RxWords", () -> 2 * link.counters().get(PortCounter.RCV_DATA));
        for (int vl : OpaPortView.LANES) {
            LANE.forEach((counter, name) -> sysfs.live(
                    directory + name + vl,
                    () -> Gauge.ofLane(vl, counter).read().applyAsLong(link)));
            sysfs.live(
                    directory + "XmitDscdVl" + vl,
                    () -> Gauge.ofLane(vl, LaneLoss.DISCARDED).read().applyAsLong(link));
        }
        for (ContextDump context : port.receivePath().dump()) {
            sysfs.live(
                    directory + "RcvHdrOvr" + context.context(),
                    () -> port.receivePath().dump().get(context.context()).overflows());
        }
    }

    /** Verbs have no code for three lanes. */
    @Override
    public void amendPort(StructValue answer, AdapterPort port) {
        answer.set("port_cap_flags", OpaPortView.capabilities(port));
        if (port.link().rate().width() == 3) {
            answer.set("active_width", LinkChoices.widthCode(1));
        }
    }
}
