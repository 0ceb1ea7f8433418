package dev.weir.emulator.nic;

import dev.weir.emulator.fabric.Fabric;
import dev.weir.emulator.link.Port;
import dev.weir.emulator.model.Framing;
import dev.weir.emulator.model.LossKeys;
import dev.weir.emulator.model.ModelKeys;
import dev.weir.emulator.model.NetworkConfig;
import dev.weir.spi.control.FlowInfo;
import dev.weir.spi.param.Settings;
import dev.weir.spi.workload.Milestone;
import dev.weir.spi.workload.Operation;
import dev.weir.spi.workload.QueuePair;
import dev.weir.spi.workload.Segmentation;
import dev.weir.spi.workload.Transport;
import it.unimi.dsi.fastutil.HashCommon;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A QP: a stream of messages and requests from the requester and, for READs and atomics, a stream of responses. */
public final class Connection {
    public final int flow;
    public final FlowCounters counters;

    public final FlowProbe probe;

    final WorkloadDriver driver;
    final QueuePair queuePair;
    final BoundScheme scheme;
    final int mtuBytes;
    private final boolean isReliable;

    final DataStream forward;
    final @Nullable DataStream response;
    /** Null if all data packets take one path. */
    private final @Nullable Multipath forwardPaths;

    private final @Nullable Multipath reversePaths;

    // The latest post. The messages of a QP usually repeat one size, and so one ideal time.
    private long previousBytes;
    private @Nullable Operation previousOperation;
    private long previousIdealPs;

    Connection(WorkloadDriver driver, int flow, BoundScheme scheme, boolean hasResponses) {
        this.driver = driver;
        this.flow = flow;
        this.scheme = scheme;
        queuePair = driver.workload.flows().get(flow);
        isReliable = queuePair.traits().transport() == Transport.RC;
        counters = new FlowCounters(hasResponses);
        probe = new FlowProbe(this, flow, counters);
        mtuBytes = driver.nicConfig.mtuBytes() > 0
                ? driver.nicConfig.mtuBytes()
                : NetworkConfig.getFlowMtuBytes(queuePair);
        Host src = driver.getHost(queuePair.src());
        Host dst = driver.getHost(queuePair.dst());
        long entropy = driver.networkConfig.routes().getEntropies(flow, computeSeed());
        Path forwardPath = driver.findPath(src, dst, (int) entropy);
        Path reversePath = driver.findPath(dst, src, (int) (entropy >>> 32));
        boolean multipath =
                driver.nicConfig.perPacketRouting() && queuePair.traits().transport() == Transport.RC;
        forwardPaths = multipath ? Multipath.of(forwardPath, driver.routes) : null;
        reversePaths = multipath && hasResponses ? Multipath.of(reversePath, driver.routes) : null;
        forward = new DataStream(this, false, forwardPath, reversePath, counters.forward);
        response = counters.response == null
                ? null
                : new DataStream(this, true, reversePath, forwardPath, counters.response);
    }

    /** Returns a seed derived from the run's seed and the flow index. */
    long computeSeed() {
        return HashCommon.murmurHash3(HashCommon.murmurHash3(~driver.nicConfig.seed()) + flow);
    }

    void post(long nowPs, int message) {
        driver.times.idealPs[message] = getIdealPs(message);
        counters.onPost(nowPs);
        if (driver.reportsPosts) forward.path.from().deferToBarrier(() -> driver.listener.onMessagePosted(message));
        if (!probe.isTracked) {
            probe.isTracked = true;
            forward.path.from().deferToBarrier(() -> driver.listener.onConnectionActivated(this));
        }
        MessagePipeline pipeline = forward.path.from().pipeline;
        if (pipeline == null) forward.sender.add(nowPs, message);
        else pipeline.addMessage(nowPs, forward.sender, message, driver.workload.bytes(message));
    }

    private long getIdealPs(int message) {
        long bytes = driver.workload.bytes(message);
        Operation operation = driver.workload.operation(message);
        if (bytes != previousBytes || operation != previousOperation) {
            previousBytes = bytes;
            previousOperation = operation;
            previousIdealPs = computeIdealPs(
                    message,
                    driver.nicConfig.ackInterval() > 0
                            ? driver.nicConfig.ackInterval()
                            : NicConfig.DEFAULT_ACK_INTERVAL);
        }
        return previousIdealPs;
    }

    /** Called on the requester when {@code message} completes. */
    void onCompleted(long nowPs, int message) {
        Host host = forward.path.from();
        driver.times.completedPs[message] = driver.clock.toReportedPs(nowPs);
        counters.onCompletion(nowPs);
        long fctPs = driver.times.completedPs[message] - driver.times.postedPs[message];
        forward.delayMeter.onCompleted(nowPs, message, fctPs - driver.times.idealPs[message]);
        // A scheme with a longer ACK interval can finish slightly before idealPs; the bound is a single ACK.
        if (fctPs < driver.times.idealPs[message]
                && driver.idealIsLowerBound
                && fctPs < computeIdealPs(message, Long.MAX_VALUE)) host.idealTimeViolationCount++;
        host.deferToBarrier(() -> reportCompletion(message));
        driver.dependencyTracker.onMilestone(message, Milestone.COMPLETED, host);
    }

    private void reportCompletion(int message) {
        driver.listener.onMessageCompleted(message);
        boolean isFinished = driver.findConnection(flow) == null
                && !isActive()
                && !forward.sender.controllerAdapter.isActive()
                && (response == null || !response.sender.controllerAdapter.isActive());
        if (isFinished) probe.releaseConnection();
    }

    /** Called on the responder when a complete message or a request has arrived. */
    void onDelivered(long nowPs, int message) {
        MessagePipeline pipeline = forward.path.to().pipeline;
        if (pipeline != null) pipeline.onMessageReceived(nowPs);
        driver.dependencyTracker.onMilestone(message, Milestone.DELIVERED, forward.path.to());
        if (response != null && driver.workload.operation(message).hasResponse()) response.sender.add(nowPs, message);
    }

    /** Returns the data packets of {@code message}, without telemetry. */
    Path.PacketTrain createTrain(int message) {
        NetworkConfig networkConfig = driver.networkConfig;
        Framing framing = networkConfig.framing();
        Operation operation = driver.workload.operation(message);
        Transport transport = queuePair.traits().transport();
        long bytes = driver.workload.bytes(message);
        long packetCount = Segmentation.countPackets(bytes, mtuBytes);
        int firstBytes =
                framing.getDataBytes(operation, transport, (int) Math.min(bytes, mtuBytes), true, packetCount == 1);
        int middleBytes = framing.getDataBytes(operation, transport, mtuBytes, false, false);
        int lastBytes = framing.getDataBytes(
                operation, transport, Segmentation.getLastPayloadBytes(bytes, mtuBytes), packetCount == 1, true);
        return new Path.PacketTrain(
                packetCount, firstBytes, middleBytes, lastBytes, networkConfig.computeHostTransferPs(mtuBytes));
    }

    /** Returns one packet's latency on the idle fabric; under per-packet routing, its lower bound. */
    long computeLatencyPs(boolean isReverse, int wireBytes) {
        Multipath paths = isReverse ? reversePaths : forwardPaths;
        if (paths != null) return paths.computePacketBoundPs(driver.networkConfig, wireBytes);
        return (isReverse ? forward.reversePath : forward.path).computeUnloadedPs(driver.networkConfig, wireBytes);
    }

    /** Returns the completion time of {@code message} on the idle fabric, without congestion control or telemetry. */
    private long computeIdealPs(int message, long ackInterval) {
        return computeHostLatencyPs(message) + computeWirePs(message, ackInterval);
    }

    /** Returns the part of the ideal time of {@code message} that the NIC profile adds. */
    long computeHostLatencyPs(int message) {
        return driver.networkConfig.nicProfile().computeLatencyPs(driver.workload.bytes(message));
    }

    private long computeWirePs(int message, long ackInterval) {
        NetworkConfig networkConfig = driver.networkConfig;
        Framing framing = networkConfig.framing();
        Operation operation = driver.workload.operation(message);
        Path.PacketTrain train = createTrain(message);
        if (operation.hasResponse()) {
            return computeLatencyPs(false, framing.getRequestBytes(operation))
                    + (reversePaths == null
                            ? forward.reversePath.computeUnloadedPs(networkConfig, train)
                            : reversePaths.computeTrainBoundPs(networkConfig, forward.reversePath, train));
        }
        if (queuePair.traits().transport() == Transport.RC) {
            // The response to a later READ acknowledges it implicitly, and can take a faster path than its ACK.
            return computeLastAckSendPs(train, ackInterval) + computeLatencyPs(true, framing.ackBytes());
        }
        return forward.path.computeSendEndPs(train);
    }

    /** On a slow reverse path the last ACK can queue behind the previous ACK, or behind all earlier ACKs. */
    private long computeLastAckSendPs(Path.PacketTrain train, long ackInterval) {
        NetworkConfig networkConfig = driver.networkConfig;
        if (forwardPaths != null) return forwardPaths.computeTrainBoundPs(networkConfig, forward.path, train);
        long sendPs = forward.path.computeUnloadedPs(networkConfig, train);
        long earlierAckCount = (train.packetCount() - 1) / ackInterval;
        if (earlierAckCount == 0) return sendPs;
        long ackPs =
                forward.reversePath.computeBottleneckPs(networkConfig.framing().ackBytes());
        for (long ackNumber : new long[] {1, Math.min(2, earlierAckCount), earlierAckCount}) {
            sendPs = Math.max(
                    sendPs,
                    forward.path.computeUnloadedPs(networkConfig, train.takePrefix(ackNumber * ackInterval))
                            + (earlierAckCount + 1 - ackNumber) * ackPs);
        }
        return sendPs;
    }

    /** Returns whether link failures leave no route in the forward or the reverse direction. */
    boolean isDisconnected() {
        return forward.path.isDisconnected(driver.routes) || forward.reversePath.isDisconnected(driver.routes);
    }

    /** Reports the values that the transport keys set to {@code auto} have for this QP. Call only at a barrier. */
    public void reportAutoValues(Settings settings) {
        FlowInfo info = forward.info;
        // A hash of what the values depend on. Most QPs repeat an earlier one's.
        long profile = HashCommon.murmurHash3(HashCommon.murmurHash3(info.lineRateBps()) + info.baseRttPs())
                + ((long) scheme.index() << Integer.SIZE | (long) mtuBytes << 1 | (isReliable ? 1 : 0));
        if (!driver.reportedProfiles.add(profile)) return;
        FlowControllerAdapter adapter = forward.sender.controllerAdapter;
        settings.reportAuto(ModelKeys.MTU, (long) mtuBytes);
        settings.reportAuto(ModelKeys.ACK_EVERY, (long) adapter.getAckInterval());
        settings.reportAuto(ModelKeys.TIMEOUT, forward.sender.getFullTimeoutPs());
        settings.reportAuto(
                LossKeys.WINDOW,
                Math.round(adapter.hasBdpCap() ? adapter.computeBdpCapBytes() : adapter.getNicWindowBytes()));
        settings.reportAuto(LossKeys.NAK_INTERVAL, forward.receiver.getNakIntervalPs());
        settings.reportAuto(
                LossKeys.RECOVERY,
                driver.nicConfig.selectiveRepeat() ? LossKeys.Recovery.SELECTIVE : LossKeys.Recovery.GO_BACK_N);
    }

    /** Returns the controller adapter of each stream. */
    public List<FlowControllerAdapter> getControllerAdapters() {
        return response == null
                ? List.of(forward.sender.controllerAdapter)
                : List.of(forward.sender.controllerAdapter, response.sender.controllerAdapter);
    }

    /** Returns the handle of each stream, the requester's first. */
    public List<StreamHandle> getStreamHandles() {
        return response == null ? List.of(forward.getHandle()) : List.of(forward.getHandle(), response.getHandle());
    }

    /** Returns the links of the stream that has sent more bytes; for a READ flow, the response stream. */
    public List<Fabric.Link> getDataLinks() {
        return getMainStream().path.links();
    }

    /** Returns the egress NIC port of the stream that has sent more bytes. */
    public Port getDataPort() {
        return getMainStream().path.port();
    }

    /** Returns the controller adapter of the stream that has sent more bytes. */
    public FlowControllerAdapter getDataControllerAdapter() {
        return getMainStream().sender.controllerAdapter;
    }

    private DataStream getMainStream() {
        return response != null
                        && response.sender.controllerAdapter.sentBytes() > forward.sender.controllerAdapter.sentBytes()
                ? response
                : forward;
    }

    /** Returns whether a message is outstanding or, on an unreliable QP, can still be in flight. */
    public boolean isActive() {
        return counters.postedCount > counters.completedCount
                || (!isReliable && counters.forward.deliveredBytes < forward.sender.controllerAdapter.sentBytes());
    }

    /** Returns the flow's name and endpoints, for error messages. */
    public String describe() {
        List<String> hosts = driver.workload.hosts();
        String name = queuePair.name().isEmpty() ? "" : " " + queuePair.name();
        return "the flow" + name + " from " + hosts.get(queuePair.src()) + " to " + hosts.get(queuePair.dst());
    }
}
