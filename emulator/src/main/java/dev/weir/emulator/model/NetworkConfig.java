package dev.weir.emulator.model;

import dev.weir.emulator.fabric.Cable;
import dev.weir.emulator.fabric.Fabric;
import dev.weir.emulator.fabric.FiveTupleHash;
import dev.weir.emulator.fabric.Oversubscription;
import dev.weir.emulator.fabric.Placement;
import dev.weir.emulator.fabric.Routes;
import dev.weir.spi.BadInputException;
import dev.weir.spi.LinkLayer;
import dev.weir.spi.Network;
import dev.weir.spi.param.Settings;
import dev.weir.spi.param.Unit;
import dev.weir.spi.workload.QueuePair;
import dev.weir.spi.workload.Workload;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The configuration that all switches and NICs of one run share.
 *
 * @param framing the framing without telemetry
 * @param activeHosts the fabric hosts that have a flow
 * @param mtuBytes the largest MTU of any flow
 * @param maxWireBytes the largest packet of any flow
 * @param forwardingPs the forwarding latency of a switch
 * @param credits InfiniBand's flow control; null on RoCE
 */
public record NetworkConfig(
        Settings settings,
        Routes routes,
        Framing framing,
        Lanes lanes,
        int workloadHostCount,
        BitSet activeHosts,
        int mtuBytes,
        int maxWireBytes,
        long forwardingPs,
        @Nullable CreditConfig credits,
        NicProfile nicProfile) {
    public static final int DEFAULT_MTU_BYTES = 4096;

    private static final long INFINIBAND_FORWARDING_PS = 100 * Unit.PS_PER_NS;

    public static NetworkConfig of(
            Settings settings, Routes routes, Workload workload, Map<String, String> hostMapping, boolean telemetry) {
        return of(settings, routes, workload, hostMapping, telemetry, 0);
    }

    /** Returns the configuration of a run whose schemes add headers of up to {@code headerBytes} to their packets. */
    public static NetworkConfig of(
            Settings settings,
            Routes routes,
            Workload workload,
            Map<String, String> hostMapping,
            boolean telemetry,
            int headerBytes) {
        int[] placement = Placement.placeHosts(workload.hosts(), routes.getFabric(), hostMapping);
        BitSet activeHosts = new BitSet();
        for (QueuePair flow : workload.flows()) {
            activeHosts.set(placement[flow.src()]);
            activeHosts.set(placement[flow.dst()]);
        }
        if (workload.flows().isEmpty()) Arrays.stream(placement).forEach(activeHosts::set); // A job within one server.
        int maxFlowMtuBytes = workload.flows().isEmpty() ? DEFAULT_MTU_BYTES : 0;
        for (QueuePair flow : workload.flows()) maxFlowMtuBytes = Math.max(maxFlowMtuBytes, getFlowMtuBytes(flow));
        int mtuBytes = settings.get(ModelKeys.MTU, (long) maxFlowMtuBytes).intValue();
        Framing framing = Framing.of(settings);
        int telemetryBytes = telemetry ? settings.get(ModelKeys.FRAME_TELEMETRY).intValue() : 0;
        int maxWireBytes = framing.withExtraHeader(telemetryBytes + headerBytes).getMaxPacketBytes(mtuBytes);
        boolean infiniband = settings.get(ModelKeys.LINK) == LinkLayer.IB;
        long forwardingPs = settings.get(ModelKeys.SWITCH_LATENCY, infiniband ? INFINIBAND_FORWARDING_PS : 0);
        rejectInapplicableKeys(settings, infiniband);
        CreditConfig credits = infiniband ? CreditConfig.of(settings, maxWireBytes, forwardingPs) : null;
        boolean usesFiveTupleHash = settings.get(LossKeys.ECMP_HASH) == LossKeys.EcmpHash.FIVE_TUPLE;
        return new NetworkConfig(
                settings,
                usesFiveTupleHash ? routes.withHash(new FiveTupleHash(routes.getFabric(), workload)) : routes,
                framing,
                new Lanes(workload, settings),
                workload.hosts().size(),
                activeHosts,
                mtuBytes,
                maxWireBytes,
                forwardingPs,
                credits,
                settings.get(NicProfile.KEY));
    }

    /** Rejects non-default values for keys of the other link layer, which would otherwise be ignored silently. */
    private static void rejectInapplicableKeys(Settings settings, boolean infiniband) {
        Map<String, String> defaults = ModelKeys.parseSettings(Map.of()).asText();
        List<String> inapplicablePrefixes = infiniband
                ? List.of("pfc.", "buffer.", "switch.scheduling", "switch.trimming")
                : List.of("ib.", "host.rate");
        defaults.forEach((key, value) -> {
            if (inapplicablePrefixes.stream().anyMatch(key::startsWith)
                    && !value.equals(settings.asText().get(key))) {
                throw new BadInputException(key + " does not apply to " + (infiniband ? "InfiniBand" : "RoCE")
                        + "; remove it, or use --link " + (infiniband ? "roce." : "ib."));
            }
        });
    }

    /** Returns whether switches start to forward a packet before it is completely received. */
    public boolean isCutThrough() {
        return credits != null;
    }

    /**
     * Returns the time that a host needs to inject or drain {@code payloadBytes} at {@code host.rate}, or else at the NIC profile's; 0 if unlimited.
     */
    public long computeHostTransferPs(int payloadBytes) {
        long byteTime =
                credits != null && credits.hostByteTime() > 0 ? credits.hostByteTime() : nicProfile.getHostByteTime();
        return Cable.computeSerializationPs(byteTime, payloadBytes);
    }

    /** Returns a flow's MTU where the scenario sets none. */
    public static int getFlowMtuBytes(QueuePair flow) {
        return flow.traits().mtuBytes() > 0 ? flow.traits().mtuBytes() : DEFAULT_MTU_BYTES;
    }

    public Fabric getFabric() {
        return routes.getFabric();
    }

    /** Returns the view of this configuration that plugins receive. Idle hosts affect neither its rate nor its RTT. */
    public Network toNetwork() {
        long hostRateBps = getFabric().getMinHostRateBps(activeHosts::get);
        int fullPacketBytes = framing.getFullPacketBytes(mtuBytes);
        long rttPs = routes.getMaxPathCost(
                activeHosts,
                List.of(forwardingPs, isCutThrough(), fullPacketBytes + framing.ackBytes()),
                cable -> 2 * (cable.delayPs() + forwardingPs)
                        + (isCutThrough() ? 0 : cable.computeSerializationPs(fullPacketBytes + framing.ackBytes())));
        // With cut-through switching a packet is serialized only once.
        if (isCutThrough())
            rttPs += Cable.computeSerializationPs(
                    Cable.computeByteTime(hostRateBps), fullPacketBytes + framing.ackBytes());
        return new Network(
                settings.get(ModelKeys.LINK),
                getFabric().getHostCount(),
                hostRateBps,
                mtuBytes,
                rttPs - 2 * forwardingPs,
                settings.get(CreditKeys.HOST_RATE, Long.MAX_VALUE),
                workloadHostCount,
                settings.get(LossKeys.TRIMMING),
                Oversubscription.computeRatio(getFabric()));
    }
}
