package dev.weir.emulator.nic;

import dev.weir.emulator.model.Framing;
import dev.weir.emulator.model.NetworkConfig;
import dev.weir.emulator.plugin.PluginException;
import dev.weir.spi.control.FlowInfo;
import dev.weir.spi.workload.QueuePair;
import dev.weir.spi.workload.Transport;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One direction of a connection: the state shared by its sender and its receiver, which run on different hosts. */
final class DataStream {
    final Connection connection;
    final boolean carriesResponses;
    final Path path;
    final Path reversePath;
    final FlowCounters.StreamCounters counters;
    final Framing framing;
    final FlowInfo info;
    final int lane;

    /** Whether lost packets are retransmitted. */
    final boolean reliable;

    /** Whether only lost packets are retransmitted and the receiver buffers out-of-order packets. */
    final boolean selectiveRepeat;

    /** See {@link NicConfig#uetRecovery}. */
    final boolean uetRecovery;

    /** Whether the receiver sends ACKs, because the transport or the scheme requires them. */
    final boolean acknowledged;

    final DelayMeter delayMeter;
    final StreamSender sender;
    final StreamReceiver receiver;
    private @Nullable StreamHandle handle;

    DataStream(
            Connection connection,
            boolean carriesResponses,
            Path path,
            Path reversePath,
            FlowCounters.StreamCounters counters) {
        this.connection = connection;
        this.carriesResponses = carriesResponses;
        this.path = path;
        this.reversePath = reversePath;
        this.counters = counters;
        WorkloadDriver driver = connection.driver;
        NetworkConfig networkConfig = driver.networkConfig;
        QueuePair.Traits traits = connection.queuePair.traits();
        Framing baseFraming =
                connection.scheme.requiresTelemetry() ? driver.nicConfig.telemetryFraming() : networkConfig.framing();
        int headerBytes = connection.scheme.headerFormat().wireBytes();
        framing = headerBytes == 0 ? baseFraming : baseFraming.withExtraHeader(headerBytes);
        lane = networkConfig.lanes().getLaneIndex(traits.priority());
        reliable = traits.transport() == Transport.RC;
        selectiveRepeat = reliable && driver.nicConfig.selectiveRepeat();
        uetRecovery = reliable && driver.nicConfig.uetRecovery();
        acknowledged = (reliable && (!carriesResponses || selectiveRepeat || driver.nicConfig.windowBytes() != 0))
                || connection.scheme.requiresAcks();
        int fullPacketBytes = framing.getFullPacketBytes(connection.mtuBytes);
        int sendingHost = carriesResponses ? connection.queuePair.dst() : connection.queuePair.src();
        info = new FlowInfo(
                connection.flow,
                path.from().id,
                path.to().id,
                traits.tenant().isEmpty() ? driver.workload.hosts().get(sendingHost) : traits.tenant(),
                traits.weight(),
                traits.priority(),
                path.port().link.cable().rateBps(),
                path.computeUnloadedPs(networkConfig, fullPacketBytes)
                        + reversePath.computeUnloadedPs(networkConfig, framing.ackBytes()),
                connection.mtuBytes,
                fullPacketBytes,
                path.links().size() - 1);
        counters.path = reliable && driver.nicConfig.perPacketRouting() ? List.of() : path.links();
        delayMeter = new DelayMeter(this);
        sender = new StreamSender(this);
        receiver = new StreamReceiver(this);
    }

    /** Wraps {@code cause}, which the scheme threw while handling this stream. */
    PluginException createPluginException(long nowPs, Throwable cause) {
        return PluginException.wrapThrowable(connection.scheme.name(), connection.describe(), nowPs, cause);
    }

    /**
     * Returns the exception for a contract violation; {@code violation} is a predicate that follows the plugin's name.
     */
    PluginException createPluginException(long nowPs, String violation) {
        return PluginException.create(connection.scheme.name(), connection.describe(), nowPs, violation, null);
    }

    StreamHandle getHandle() {
        if (handle == null) handle = new StreamHandle(this);
        return handle;
    }
}
