package muslin.cli;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import muslin.cli.harness.Stage;
import muslin.cli.harness.Tshark;
import muslin.wire.Psn;

/** What an RC host's counters must be, going by tshark's account of the packets on its link. */
final class CapturedCounts {
    private static final int ACKNOWLEDGE = 17;
    private static final int SEQUENCE_NAK = 0x60;

    private final Map<String, Long> counts = new TreeMap<>();
    private final double timeoutS;
    private Integer nextToSend;
    private int confirmed;
    private int expected;
    private double lastSentS;

    private CapturedCounts(double timeoutS) {
        this.timeoutS = timeoutS;
    }

    /** The host has one QP, which sends and receives sends.  */
    static Map<String, Long> of(Stage stage, String file, double timeoutS, int peersFirstPsn) {
        var replay = new CapturedCounts(timeoutS);
        replay.expected = peersFirstPsn;
        for (List<String> row : Tshark.fields(
                stage,
                file,
                "frame.time_relative",
                "erf.flags.cap",
                "erf.flags.rxe",
                "infiniband.bth.opcode",
                "infiniband.bth.psn",
                "infiniband.aeth.syndrome")) {
            boolean sent = row.get(1).equals("0");
            int psn = Integer.parseInt(row.get(4));
            boolean answer = Integer.parseInt(row.get(3)) == ACKNOWLEDGE;
            boolean nak = answer && Integer.parseInt(row.get(5)) == SEQUENCE_NAK;
            if (row.get(2).equals("1")) {
                replay.add("port_rcv_errors", 1);
            } else if (sent && answer) {
                replay.add("rc_seqnak", nak ? 1 : 0);
            } else if (sent) {
                replay.sentRequest(psn, Double.parseDouble(row.get(0)));
            } else if (answer) {
                replay.receivedAnswer(psn, nak);
            } else {
                replay.receivedRequest(psn);
            }
        }
        return replay.counts;
    }

    private void sentRequest(int psn, double timeS) {
        if (nextToSend == null) {
            confirmed = Psn.add(psn, -1);
        } else if (psn != nextToSend && timeS - lastSentS > 0.9 * timeoutS) {
            add("rc_timeouts", 1);
            add("rc_resends", Psn.distance(psn, nextToSend));
        }
        nextToSend = Psn.add(psn, 1);
        lastSentS = timeS;
    }

    /** An answer to what has been confirmed already counts nowhere. */
    private void receivedAnswer(int psn, boolean nak) {
        if (Psn.distance(confirmed, psn) > 0) {
            confirmed = nak ? Psn.add(psn, -1) : psn;
            int unconfirmed = Psn.distance(Psn.add(confirmed, 1), nextToSend);
            add(nak ? "seq_naks" : "rc_acks", 1);
            add("rc_resends", nak ? Math.max(0, unconfirmed) : 0);
            nextToSend = nak || unconfirmed < 0 ? Psn.add(confirmed, 1) : nextToSend;
        }
    }

    private void receivedRequest(int psn) {
        add("rc_dupreq", Psn.distance(expected, psn) < 0 ? 1 : 0);
        expected = psn == expected ? Psn.add(psn, 1) : expected;
    }

    private void add(String counter, long amount) {
        counts.merge(counter, amount, Long::sum);
    }
}
