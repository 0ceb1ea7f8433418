package dev.weir.emulator.switching;

import dev.weir.emulator.link.Descriptor;
import dev.weir.emulator.plugin.PluginException;
import dev.weir.spi.routing.PortSelector;
import dev.weir.spi.routing.RoutedPacket;
import dev.weir.spi.routing.RoutingRules;
import it.unimi.dsi.fastutil.HashCommon;

/** Calls one switch's {@link PortSelector}, and is the reusable view of the packet that it routes. */
final class PortSelectorAdapter implements RoutedPacket {
    private final Switch switchNode;
    private final SwitchPort[] ports;
    private final String pluginName;
    private final PortSelector selector;
    private long header;
    private long reference;
    private int[] candidates = {};

    PortSelectorAdapter(Switch switchNode, String pluginName, PortSelector selector) {
        this.switchNode = switchNode;
        this.pluginName = pluginName;
        this.selector = selector;
        ports = switchNode.getPorts();
    }

    /** Returns one of {@code candidatePorts}, which are indexes of the switch's ports. */
    int selectPort(long packetHeader, long packetReference, int[] candidatePorts) {
        header = packetHeader;
        reference = packetReference;
        candidates = candidatePorts;
        long nowPs = switchNode.getNowPs();
        int candidate;
        try {
            candidate = selector.selectCandidate(nowPs, this);
        } catch (Throwable e) {
            throw PluginException.wrapThrowable(pluginName, switchNode.describe(), nowPs, e);
        }
        String violation = RoutingRules.findCandidateViolation(candidate, candidatePorts.length);
        if (violation != null) throw PluginException.create(pluginName, switchNode.describe(), nowPs, violation, null);
        return candidatePorts[candidate];
    }

    @Override
    public int flowHash() {
        return HashCommon.murmurHash3(switchNode.getPacket(reference).entropy);
    }

    @Override
    public int candidateCount() {
        return candidates.length;
    }

    @Override
    public int port(int candidate) {
        return candidates[candidate];
    }

    @Override
    public long queueBytes(int candidate) {
        return ports[candidates[candidate]].getQueueBytes();
    }

    @Override
    public long rateBps(int candidate) {
        return ports[candidates[candidate]].getRateBps();
    }

    @Override
    public boolean isBlocked(int candidate) {
        return (ports[candidates[candidate]].getPausedLanes() >> Descriptor.getLane(header) & 1) != 0;
    }
}
