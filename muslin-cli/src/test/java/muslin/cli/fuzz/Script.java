package muslin.cli.fuzz;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import muslin.cluster.FabricKind;
import muslin.fabric.LinkTap;
import muslin.kernel.KernelException;
import muslin.wire.Packet;

/** Takes a program through sound steps, and notes them and the packets that they cause. */
final class Script {
    final FabricKind kind;
    final Program program;

    private record Sighting(int afterSteps, Step packet) {}

    private final List<Step> steps = new ArrayList<>();
    private final List<Sighting> sightings = new ArrayList<>();

    Script(FabricKind kind) {
        this.kind = kind;
        program = new Program(kind);
    }

    void add(Step step) throws KernelException {
        step.perform(program);
        steps.add(step);
    }

    void write(int fd, byte[]... parts) throws KernelException {
        add(Step.of(Step.Action.WRITE, fd, parts));
    }

    void pause() throws KernelException {
        add(Step.PAUSE);
    }

    /** Returns the descriptor. */
    int open(int host, String device) throws KernelException {
        add(Step.open(host, device));
        return program.files.size() - 1;
    }

    /** The steps since the last call. */
    List<Step> take() {
        List<Step> taken = List.copyOf(steps);
        steps.clear();
        return taken;
    }

    void watchPackets() {
        for (int host = 0; host < 2; host++) {
            program.port(host).link().addTap(new Tap(host));
        }
    }

    /** For each packet, the steps up to the pause in which it left, and then a forgery of it that comes first. */
    List<List<Step>> forgeries() {
        var forgeries = new ArrayList<List<Step>>();
        for (Sighting sighting : sightings) {
            var forgery = new ArrayList<>(steps.subList(0, sighting.afterSteps));
            forgery.addAll(List.of(sighting.packet, Step.PAUSE));
            forgeries.add(forgery);
        }
        return forgeries;
    }

    private final class Tap implements LinkTap {
        private final int host;

        Tap(int host) {
            this.host = host;
        }

        @Override
        public void sent(Packet packet) {
            Packet copy = packet.copy();
            if (copy.fetchPayload()) {
                sightings.add(new Sighting(
                        steps.size(),
                        Step.of(
                                Step.Action.PACKET,
                                host,
                                Arrays.copyOfRange(copy.headers, copy.bthAt(), copy.headerBytes()),
                                Arrays.copyOf(copy.heldPayload(), copy.payloadBytes()),
                                new byte[-copy.payloadBytes() & 3])));
            }
            copy.release();
        }

        @Override
        public void received(Packet packet) {}

        @Override
        public void receivedDamaged(byte[] wire) {}
    }
}
