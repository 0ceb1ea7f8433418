package dev.weir.emulator.nic;

import dev.weir.emulator.fabric.Cable;
import dev.weir.emulator.fabric.Fabric;
import dev.weir.emulator.fabric.Routes;
import dev.weir.emulator.link.Endpoint;
import dev.weir.emulator.link.Packet;
import dev.weir.emulator.link.Port;
import dev.weir.emulator.link.SourceRoute;
import dev.weir.emulator.model.NetworkConfig;
import dev.weir.spi.workload.WorkloadBuilder;
import java.util.Arrays;
import java.util.List;

/**
 * The path from one host to another.
 *
 * @param destination the id of {@code to}, cached to avoid dereferencing that host for each packet
 * @param port the egress port of {@code from}
 * @param entropy the value that switches hash to select among equal-cost paths
 * @param links the links that {@code entropy} selects
 * @param sourceRoute {@code links}, encoded as a source route
 */
record Path(Host from, Host to, int destination, NicPort port, int entropy, List<Fabric.Link> links, int sourceRoute) {
    /**
     * The packets of one message, by wire size.
     *
     * @param injectionPs the minimum time between full packets that {@code host.rate} allows
     */
    record PacketTrain(long packetCount, int firstBytes, int middleBytes, int lastBytes, long injectionPs) {
        /** Returns the first {@code count} packets; {@code count} must be less than {@code packetCount}. */
        PacketTrain takePrefix(long count) {
            return new PacketTrain(count, firstBytes, middleBytes, count == 1 ? firstBytes : middleBytes, injectionPs);
        }
    }

    static Path create(Host from, Host to, Routes routes, int entropy) {
        List<Fabric.Link> links = routes.findPath(from.id, to.id, entropy);
        return new Path(
                from,
                to,
                to.id,
                from.getPort(routes.selectPort(from.id, to.id, entropy)),
                entropy,
                links,
                SourceRoute.encodePath(routes.getFabric(), links));
    }

    /** Returns whether link failures leave no route from {@code port} to the destination. */
    boolean isDisconnected(Routes routes) {
        boolean lastLinkFailed = Arrays.stream(to.getPorts()).allMatch(Port::hasFailed);
        int nextNode = port.link.peer();
        return port.hasFailed()
                || lastLinkFailed
                || (nextNode != to.id && routes.getPorts(nextNode, to.id).length == 0);
    }

    /** Returns the serialization time on the first link at its nominal rate, even if the rate has been reduced. */
    private long computeFirstLinkPs(int wireBytes) {
        return port.link.cable().computeSerializationPs(wireBytes);
    }

    /** Returns one packet's latency on the idle fabric, from the first bit sent to the last bit received. */
    long computeUnloadedPs(NetworkConfig networkConfig, int wireBytes) {
        return computeUnloadedPs(networkConfig, new PacketTrain(1, wireBytes, wireBytes, wireBytes, 0));
    }

    /**
     * Returns the transfer time of {@code train} on the idle fabric.
     *
     * <p>A packet ends on a link after both the previous packet on that link and its own end on the previous link. The
     * middle packets have one size, so the last of them ends when the first packet has reached some link, one middle
     * packet has continued from there, and all the others have crossed the slowest link of that segment.
     */
    long computeUnloadedPs(NetworkConfig networkConfig, PacketTrain train) {
        long packetCount = train.packetCount;
        int firstBytes = train.firstBytes;
        int middleBytes = train.middleBytes;
        int lastBytes = train.lastBytes;
        long firstEndPs = computeFirstLinkPs(firstBytes);
        long oneMiddleEndPs = computeSendStartPs(train, 1) + computeFirstLinkPs(middleBytes);
        long middlesEndPs = computeSendStartPs(train, packetCount - 2) + computeFirstLinkPs(middleBytes);
        long lastEndPs = computeSendEndPs(train);
        for (int hop = 1; hop < links.size(); hop++) {
            Cable cable = links.get(hop).cable();
            firstEndPs += computeHopPs(networkConfig, hop, firstBytes);
            long previousEndPs = firstEndPs;
            if (packetCount > 2) {
                long middlePs = cable.computeSerializationPs(middleBytes);
                long stepPs = computeHopPs(networkConfig, hop, middleBytes);
                oneMiddleEndPs = Math.max(oneMiddleEndPs + stepPs, firstEndPs + middlePs);
                middlesEndPs =
                        Math.max(middlesEndPs + stepPs, oneMiddleEndPs + multiplySaturating(packetCount - 3, middlePs));
                previousEndPs = middlesEndPs;
            }
            lastEndPs = packetCount == 1
                    ? firstEndPs
                    : Math.max(
                            lastEndPs + computeHopPs(networkConfig, hop, lastBytes),
                            previousEndPs + cable.computeSerializationPs(lastBytes));
        }
        return lastEndPs + links.getLast().cable().delayPs();
    }

    /** Returns the time from a packet's end on the link before {@code hop} to its end on that link. */
    private long computeHopPs(NetworkConfig networkConfig, int hop, int wireBytes) {
        long serializationPs = links.get(hop).cable().computeSerializationPs(wireBytes);
        Cable previousCable = links.get(hop - 1).cable();
        long overlapPs = networkConfig.isCutThrough()
                ? Math.min(serializationPs, previousCable.computeSerializationPs(wireBytes))
                : 0;
        return previousCable.delayPs() + networkConfig.forwardingPs() + serializationPs - overlapPs;
    }

    /** Returns the serialization time of {@code wireBytes} on the slowest link. */
    long computeBottleneckPs(int wireBytes) {
        long bottleneckPs = 0;
        for (int hop = 0; hop < links.size(); hop++)
            bottleneckPs = Math.max(bottleneckPs, links.get(hop).cable().computeSerializationPs(wireBytes));
        return bottleneckPs;
    }

    /** Returns the time that an idle NIC needs to transmit {@code train}. */
    long computeSendEndPs(PacketTrain train) {
        return computeSendStartPs(train, train.packetCount - 1) + computeFirstLinkPs(train.lastBytes);
    }

    long computeSendStartPs(PacketTrain train, long packetIndex) {
        if (packetIndex <= 0) return 0;
        return Math.max(train.injectionPs, computeFirstLinkPs(train.firstBytes))
                + multiplySaturating(
                        packetIndex - 1, Math.max(train.injectionPs, computeFirstLinkPs(train.middleBytes)));
    }

    static long multiplySaturating(long count, long eachPs) {
        return count > WorkloadBuilder.MAX_TIME_PS / eachPs ? WorkloadBuilder.MAX_TIME_PS : count * eachPs;
    }

    /** Sets the routing fields of {@code packet} for this path. */
    void setRoute(Packet packet, Endpoint target, int lane) {
        packet.destination = destination;
        packet.entropy = entropy;
        packet.route = sourceRoute;
        packet.endpoint = target;
        packet.lane = (byte) lane;
    }
}
