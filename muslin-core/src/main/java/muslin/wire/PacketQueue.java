package muslin.wire;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A first-in, first-out queue linked through its packets. */
public class PacketQueue {
    private @Nullable Packet head;
    private @Nullable Packet tail;
    private int size;

    public void add(Packet packet) {
        packet.next = null;
        if (tail == null) {
            head = packet;
        } else {
            tail.next = packet;
        }
        tail = packet;
        size++;
    }

    public @Nullable Packet poll() {
        Packet first = head;
        if (first != null) {
            head = first.next;
            if (--size == 0) {
                tail = null;
            }
        }
        return first;
    }

    public @Nullable Packet peek() {
        return head;
    }

    public void forEach(Consumer<Packet> action) {
        for (Packet packet = head; packet != null; packet = packet.next) {
            action.accept(packet);
        }
    }

    public int size() {
        return size;
    }
}
