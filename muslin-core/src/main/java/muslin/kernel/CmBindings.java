package muslin.kernel;

import static muslin.kernel.KernelException.require;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import muslin.abi.Errno;
import muslin.cm.IpEndpoint;
import muslin.cm.PortSpace;
import org.jspecify.annotations.Nullable;

/** Who holds which port of a host. */
final class CmBindings {
    /** A claim on a port. A claim that is for one family only can share it with one for the other. */
    static final class Binding {
        final PortSpace space;
        final IpEndpoint address;
        private final CmOptions options;
        private @Nullable CmListener listener;

        private Binding(PortSpace space, IpEndpoint address, CmOptions options) {
            this.space = space;
            this.address = address;
            this.options = options;
        }

        private boolean takes(IpEndpoint destination) {
            boolean elsewhere =
                    !address.isUnspecific() && !destination.isUnspecific() && address.ipv4() != destination.ipv4();
            return !elsewhere && (!options.isForOneFamily(address) || address.v6() == destination.v6());
        }
    }

    private static final int FIRST_EPHEMERAL = 32_768;
    static final int EPHEMERALS = 28_232;

    private final Map<Long, List<Binding>> byServiceId = new HashMap<>();
    private int lastEphemeral;

    /** Port 0 stands for any free one. */
    Binding bind(PortSpace space, IpEndpoint address, CmOptions options) throws KernelException {
        int port = address.port() != 0 ? address.port() : freePort(space);
        var binding = new Binding(space, address.withPort(port), options);
        checkRivals(binding, options.reusesAddress);
        byServiceId.computeIfAbsent(serviceId(binding), _ -> new ArrayList<>(1)).add(binding);
        return binding;
    }

    /** A listener shares its port with nobody. */
    void listen(Binding binding, CmListener listener) throws KernelException {
        checkRivals(binding, false);
        binding.listener = listener;
    }

    void release(Binding binding) {
        byServiceId.computeIfPresent(serviceId(binding), (_, holders) -> {
            holders.remove(binding);
            return holders.isEmpty() ? null : holders;
        });
    }

    @Nullable
    CmListener listenerFor(PortSpace space, IpEndpoint destination) {
        for (Binding holder : holders(space.serviceId(destination.port()))) {
            if (holder.listener != null && holder.takes(destination)) {
                return holder.listener;
            }
        }
        return null;
    }

    private void checkRivals(Binding binding, boolean shares) throws KernelException {
        for (Binding other : holders(serviceId(binding))) {
            boolean apart = !binding.takes(other.address) && !other.takes(binding.address);
            boolean unspecific = binding.address.isUnspecific() || other.address.isUnspecific();
            require(
                    other.equals(binding) || apart || (shares && other.options.reusesAddress && other.listener == null),
                    unspecific ? Errno.EADDRNOTAVAIL : Errno.EADDRINUSE,
                    "the port is taken");
        }
    }

    private int freePort(PortSpace space) throws KernelException {
        for (int tries = 0; tries < EPHEMERALS; tries++) {
            lastEphemeral = (lastEphemeral + 1) % EPHEMERALS;
            if (holders(space.serviceId(FIRST_EPHEMERAL + lastEphemeral)).isEmpty()) {
                return FIRST_EPHEMERAL + lastEphemeral;
            }
        }
        throw new KernelException(Errno.EADDRNOTAVAIL, "no port is free");
    }

    private List<Binding> holders(long serviceId) {
        return byServiceId.getOrDefault(serviceId, List.of());
    }

    private static long serviceId(Binding binding) {
        return binding.space.serviceId(binding.address.port());
    }
}
