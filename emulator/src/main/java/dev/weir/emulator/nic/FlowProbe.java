package dev.weir.emulator.nic;

import static java.util.Objects.requireNonNull;

import dev.weir.emulator.fabric.Fabric;
import dev.weir.emulator.link.Port;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the meters read of one flow, at barriers. It lets go of the {@link Connection} when the flow has finished, so that
 * the transport state of short flows is collected young, and not retained until their last sample.
 */
public final class FlowProbe {
    public final int flow;
    public final FlowCounters counters;
    /** Whether the listener tracks this flow. If cleared at a barrier, the next post notifies it again. */
    public boolean isTracked;

    private @Nullable Connection connection;
    // The values of the main stream when the connection was released.
    private @Nullable List<Fabric.Link> dataLinks;
    private @Nullable Port dataPort;
    private @Nullable RateGauge gauge;

    FlowProbe(Connection connection, int flow, FlowCounters counters) {
        this.connection = connection;
        this.flow = flow;
        this.counters = counters;
    }

    void releaseConnection() {
        dataLinks = getDataLinks();
        dataPort = getDataPort();
        gauge = getGauge();
        connection = null;
    }

    /** Returns null if the flow has finished. */
    public @Nullable Connection findConnection() {
        return connection;
    }

    public boolean isActive() {
        return connection != null && connection.isActive();
    }

    public List<Fabric.Link> getDataLinks() {
        return connection == null ? requireNonNull(dataLinks) : connection.getDataLinks();
    }

    public Port getDataPort() {
        return connection == null ? requireNonNull(dataPort) : connection.getDataPort();
    }

    public RateGauge getGauge() {
        return connection == null
                ? requireNonNull(gauge)
                : connection.getDataControllerAdapter().getGauge();
    }
}
