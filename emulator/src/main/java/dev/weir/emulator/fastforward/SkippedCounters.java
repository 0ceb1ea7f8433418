package dev.weir.emulator.fastforward;

import static java.util.Objects.requireNonNull;

import dev.weir.emulator.attribution.CongestionRole;
import dev.weir.emulator.link.Port;
import dev.weir.emulator.nic.FlowCounters;
import dev.weir.emulator.nic.StreamHandle;
import dev.weir.emulator.result.CongestionTree;
import dev.weir.emulator.switching.SwitchPort;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What the packets that were not simulated would have added to the counters. It is kept apart until the run ends,
 * because telemetry and coordinators read those counters, and must not see them jump.
 */
final class SkippedCounters {
    private final RunParts run;
    private final PortTable ports;
    private final Map<StreamHandle, Amounts<StreamCounter>> streamAmounts = new LinkedHashMap<>();
    private final Map<Integer, Amounts<PortCounter>> portAmounts = new HashMap<>();
    private double ackCount;

    SkippedCounters(RunParts run, PortTable ports) {
        this.run = run;
        this.ports = ports;
    }

    void addStreamAmounts(StreamHandle stream, Amounts<StreamCounter> amounts) {
        streamAmounts.merge(stream, amounts, Amounts::add);
    }

    void addPortAmounts(int portIndex, Amounts<PortCounter> amounts) {
        portAmounts.merge(portIndex, amounts, Amounts::add);
    }

    void addAcks(double count) {
        ackCount += count;
    }

    /** Adds everything to the run's counters, and returns {@code trees} with the skipped time. Call once, at the end. */
    List<CongestionTree> commitAmounts(List<CongestionTree> trees) {
        commitPorts();
        Map<Integer, Double> victimFactors = new HashMap<>();
        streamAmounts.forEach((stream, amounts) -> {
            FlowCounters flow = stream.getConnection().counters;
            double contributorFactor =
                    computeFactor(flow.contributorPs, amounts.getValue(StreamCounter.CONTRIBUTOR_PS));
            double victimFactor = computeFactor(flow.victimPs, amounts.getValue(StreamCounter.VICTIM_PS));
            double bystanderFactor = computeFactor(flow.bystanderPs, amounts.getValue(StreamCounter.BYSTANDER_PS));
            victimFactors.merge(stream.getConnection().flow, victimFactor, (first, second) -> first * second);
            flow.replaceRoles(role -> scaleRole(
                    role,
                    switch (role.kind()) {
                        case CONTRIBUTOR -> contributorFactor;
                        case VICTIM -> victimFactor;
                        case BYSTANDER -> bystanderFactor;
                    }));
            StreamCounter.addAll(stream, amounts);
            stream.getReceivingHost().notificationCount += amounts.getRounded(StreamCounter.NOTIFICATIONS);
        });
        run.driver().getHosts().getFirst().ackPacketCount += Math.round(ackCount); // Only the sum is reported.
        return scaleTrees(trees, victimFactors);
    }

    /** Where the streams of a port are known, its payload is their sum, so that ports and flows agree to the byte. */
    private void commitPorts() {
        double[] payloadBytes = new double[ports.getPortCount()];
        streamAmounts.forEach((stream, amounts) -> {
            long bytes = amounts.getRounded(StreamCounter.DELIVERED_BYTES)
                    + amounts.getRounded(StreamCounter.RETRANSMISSIONS) * stream.getMtuBytes();
            ports.addAlongPath(payloadBytes, stream.getLinks(), (double) bytes);
        });
        portAmounts.forEach((index, amounts) -> {
            if (ports.hasKnownStreams(index)) amounts.setValue(PortCounter.PAYLOAD_BYTES, payloadBytes[index]);
            run.sampler().setSkippedTotals(index, PortCounter.addAll(ports.getPort(index), amounts));
        });
    }

    private static double computeFactor(long simulatedPs, double skippedPs) {
        return simulatedPs == 0 ? 1 : 1 + skippedPs / simulatedPs;
    }

    /** A role can continue through a skip without being observed after it, so its span is extended to its duration. */
    private static CongestionRole scaleRole(CongestionRole role, double factor) {
        long durationPs = Math.round(role.durationPs() * factor);
        return new CongestionRole(
                role.kind(),
                role.rootNode(),
                role.rootPort(),
                durationPs,
                role.firstPs(),
                Math.max(role.lastPs(), role.firstPs() + durationPs));
    }

    private List<CongestionTree> scaleTrees(List<CongestionTree> trees, Map<Integer, Double> victimFactors) {
        Map<List<?>, Port> portsByName = new HashMap<>();
        for (int index = 0; index < ports.getPortCount(); index++) {
            Port port = ports.getPort(index);
            if (port instanceof SwitchPort)
                portsByName.put(List.of(run.nodeNames().get(port.node.id), port.link.number()), port);
        }
        List<CongestionTree> scaledTrees = new ArrayList<>();
        for (CongestionTree tree : trees) {
            Map<Integer, Long> victimPsByFlow = new TreeMap<>(tree.victimPsByFlow());
            victimPsByFlow.replaceAll((flow, victimPs) -> Math.round(victimPs * victimFactors.getOrDefault(flow, 1.0)));
            long rootPs = requireNonNull(portsByName.get(List.of(tree.node(), tree.port())))
                    .getCounters()
                    .rootPs;
            scaledTrees.add(new CongestionTree(
                    tree.node(),
                    tree.port(),
                    tree.peer(),
                    rootPs,
                    tree.victimPorts(),
                    tree.contributors(),
                    Collections.unmodifiableMap(victimPsByFlow)));
        }
        scaledTrees.sort(Comparator.comparingLong(CongestionTree::rootPs).reversed());
        return List.copyOf(scaledTrees);
    }
}
