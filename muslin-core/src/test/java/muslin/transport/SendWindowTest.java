package muslin.transport;

import static muslin.transport.Status.SUCCESS;
import static muslin.wire.Opcode.READ_REQUEST;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import muslin.engine.Engine;
import muslin.wire.Aeth;
import muslin.wire.Opcode;
import muslin.wire.Reth;
import muslin.wire.TimeoutCode;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** RC towards a peer on another machine. */
class SendWindowTest {
    private final Script script = new Script(QpType.RC);

    @AfterEach
    void noPacketHasLeaked() {
        script.close();
    }

    private Script connect(int bufferPackets) {
        script.station.transport.expectRealPeers(bufferPackets);
        return script.connect();
    }

    @Test
    void packetsStopWhereTheWindowEndsAndEachAckLetsOutARun() {
        connect(40).post(Operation.WRITE, 100 * Script.MTU).expectPackets(33);

        script.ack(16).expectPackets(16).ack(48).expectPackets(32);
    }

    @Test
    void aLossHalvesTheWindow() {
        connect(70).post(Operation.WRITE, 200 * Script.MTU).expectPackets(65);

        script.answer(1, Aeth.NAK_SEQUENCE).expectPackets(32);
    }

    @Test
    void aLongReadIsAskedForInParts() {
        connect(32).post(Operation.READ, 40 * Script.MTU - 1);
        script.expect(READ_REQUEST, 0).having(Reth.LENGTH, 16 * Script.MTU);
        script.expect(READ_REQUEST, 16)
                .having(Reth.ADDRESS, Script.REMOTE + 16 * Script.MTU)
                .expectSilence();

        answerRead(0, 16, Script.MTU);
        script.expect(READ_REQUEST, 32).having(Reth.LENGTH, 8 * Script.MTU - 1);
        answerRead(16, 16, Script.MTU);
        script.expectCompleted();
        answerRead(32, 8, Script.MTU - 1);

        script.expectCompleted(SUCCESS);
    }

    private void answerRead(int psn, int packets, int lastBytes) {
        for (int i = 0; i < packets; i++) {
            boolean last = i == packets - 1;
            script.data(Opcode.readResponse(i == 0, last), psn + i, last ? lastBytes : Script.MTU);
        }
    }

    @Test
    void aShortTimeoutIsRaised() {
        connect(32).post(Operation.WRITE, 1).expectPackets(1);

        script.advance(TimeoutCode.durationPs(RealPeers.LEAST_TIMEOUT) - 1).expectSilence();
        script.advance(1).expectPackets(1);
    }

    @Test
    void aQpThatWaitsForEverDoesNotKeepTheWindowFromOthers() {
        var window = new SendWindow(script.engine, 16);
        SendWindow.Share stuck = window.new Share(script.station.qp, 0);
        SendWindow.Share other = window.new Share(script.station.qp, 0);
        assertTrue(stuck.admits(0, 16));
        assertFalse(other.admits(0, 16));

        script.advance(100 * Engine.MILLISECOND);

        assertTrue(other.admits(0, 16));
        stuck.confirm(16);
        assertFalse(stuck.admits(16, 1));
    }
}
