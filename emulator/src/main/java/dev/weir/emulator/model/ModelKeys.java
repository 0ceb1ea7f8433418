package dev.weir.emulator.model;

import dev.weir.spi.LinkLayer;
import dev.weir.spi.param.Parameter;
import dev.weir.spi.param.Settings;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The scenario keys that describe the modeled hardware and how a run is measured. */
public final class ModelKeys {
    private static final String AUTO = Parameter.AUTO;

    /** Which queue ACKs and NAKs travel in. */
    public enum AckPriority {
        DATA,
        HIGH
    }

    /** How a switch port schedules its priorities. */
    public enum Scheduling {
        ROUND_ROBIN,
        STRICT
    }

    public static final Parameter<LinkLayer> LINK =
            Parameter.choice("link", LinkLayer.ROCE, "The link layer, unless the input or the scheme implies one");
    public static final Parameter<Long> MTU = Parameter.size(
                    "mtu",
                    AUTO,
                    "Payload of a full packet (the RDMA path MTU, not the Ethernet MTU); auto: each flow's own, or 4096")
            .between("1", "64KiB");
    public static final Parameter<Long> SEED =
            Parameter.integer("seed", "1", "Seeds ECMP, marking, loss and generators");
    public static final Parameter<Long> STOP = Parameter.duration(
                    "stop", AUTO, "End the run at this time; auto: when all messages are done")
            .between("1ns", "");
    public static final Parameter<Long> WARMUP = Parameter.duration(
            "warmup", "0", "Exclude the time before this from goodput, utilisation, queue and slowdown metrics");
    public static final Parameter<Boolean> FAST_FORWARD =
            Parameter.flag("fast-forward", false, "Skip steady periods and reuse repeated collectives; approximate");
    public static final Parameter<Long> SAMPLE_INTERVAL = Parameter.duration(
                    "sample.interval", AUTO, "Time between samples; auto: 10us, growing with the fabric and the run")
            .between("100ns", "");

    public static final Parameter<Long> TREE_THRESHOLD = Parameter.size(
                    "trees.threshold",
                    AUTO,
                    "Mean queue from which a port counts as congested; auto: eight full packets, or half an input's buffer")
            .between("2", "");
    public static final Parameter<Long> TREE_INTERVAL = Parameter.duration(
                    "trees.interval",
                    AUTO,
                    "Interval over which a port is classified; auto: 16 packets or link delays, and more when many ports are congested")
            .between("100ns", "");

    public static final Parameter<Double> LINK_LOSS = Parameter.number(
                    "link.loss", "0", "Probability that a link loses a packet")
            .between("0", "1");

    public static final Parameter<String> CHANGES = Parameter.text(
            "changes",
            "none",
            "Scheduled changes, separated by ';': at=5ms,mute=HOST,HOST or at=5ms,fail=NODE,NODE or at=5ms,slow=NODE,NODE,rate=10Gbps");
    public static final Parameter<Long> SWITCH_LATENCY = Parameter.duration(
                    "switch.latency", AUTO, "Time that a switch adds to each packet; auto: 0, or 100ns on InfiniBand")
            .between("0", "1ms");
    public static final Parameter<Scheduling> SWITCH_SCHEDULING = Parameter.choice(
            "switch.scheduling",
            Scheduling.ROUND_ROBIN,
            "Scheduling of RoCE priorities: round-robin by packet, or strict priority");
    public static final Parameter<Long> BUFFER_SIZE = Parameter.size(
            "buffer.size",
            AUTO,
            "A switch's whole buffer; auto: reserve, headroom and 80us at each port's rate, up to the buffer of a shipping chip of that capacity");
    public static final Parameter<Long> BUFFER_RESERVE = Parameter.size(
                    "buffer.reserve", AUTO, "Guaranteed to each port and priority; auto: two full packets")
            .between("0", "1GB");

    public static final Parameter<Boolean> PFC_ENABLED =
            Parameter.flag("pfc.enabled", true, "Pause senders; without it a full queue drops");
    public static final Parameter<Double> PFC_ALPHA = Parameter.number(
                    "pfc.alpha",
                    "1/8",
                    "Share of the free buffer that one host-rate port may fill; faster ports get more, up to all")
            .between("0.0001", "1024");
    public static final Parameter<Long> PFC_XOFF = Parameter.size(
                    "pfc.xoff",
                    AUTO,
                    "Pause above this many bytes per ingress port and priority; auto: the dynamic threshold")
            .between("1", "1TB");
    public static final Parameter<Long> PFC_XON = Parameter.size(
            "pfc.xon", AUTO, "Resume at this many bytes; auto: two full packets below the pause threshold");
    public static final Parameter<Long> PFC_HEADROOM = Parameter.size(
                    "pfc.headroom",
                    AUTO,
                    "Buffer per port and priority for packets that arrive after a pause; auto: enough for the link's rate and delay")
            .between("0", "1TB");
    public static final Parameter<Long> PFC_REACTION = Parameter.duration(
                    "pfc.reaction", "0", "Time that a port takes to act on a pause or resume")
            .between("0", "1ms");

    public static final Parameter<Long> ACK_EVERY = Parameter.integer(
                    "nic.ack-every",
                    AUTO,
                    "Packets per ACK, besides each message's last; auto: what the scheme asks for, or 8")
            .between("1", "1000000");
    public static final Parameter<AckPriority> ACK_PRIORITY = Parameter.choice(
            "nic.ack-priority",
            AckPriority.DATA,
            "ACKs use their flow's data priority, or the highest priority like notifications");
    public static final Parameter<Long> TIMEOUT = Parameter.duration(
                    "nic.timeout",
                    AUTO,
                    "Retransmission timeout, 0 for none; auto: 67ms where packets can be lost, from 320us under selective recovery")
            .between("0", "10000s");
    public static final Parameter<Long> RETRIES = Parameter.integer(
                    "nic.retries", "7", "Consecutive timeouts allowed before a QP fails")
            .between("0", "1000000");

    public static final Parameter<Boolean> FRAME_IPV6 =
            Parameter.flag("frame.ipv6", false, "Count IPv6 headers, as when the input's hosts have IPv6 addresses");
    public static final Parameter<Boolean> FRAME_VLAN =
            Parameter.flag("frame.vlan", false, "Count a VLAN tag, as when the capture has them");
    public static final Parameter<Long> FRAME_OVERHEAD = Parameter.size(
                    "frame.overhead",
                    AUTO,
                    "A flat number of wire bytes beyond each packet's payload; auto: the real headers")
            .between("0", "4KiB");
    public static final Parameter<Long> FRAME_ACK = Parameter.size(
                    "frame.ack", AUTO, "Wire bytes of an ACK; auto: the real headers")
            .between("1", "4KiB");
    public static final Parameter<Long> FRAME_TELEMETRY = Parameter.size(
                    "frame.telemetry", "42", "Wire bytes that telemetry adds to data and ACKs, for schemes that use it")
            .between("0", "4KiB");

    public static final List<Parameter<?>> ALL = concatWithOtherKeys(
            LINK,
            MTU,
            SEED,
            STOP,
            WARMUP,
            FAST_FORWARD,
            SAMPLE_INTERVAL,
            TREE_THRESHOLD,
            TREE_INTERVAL,
            LINK_LOSS,
            CHANGES,
            SWITCH_LATENCY,
            SWITCH_SCHEDULING,
            BUFFER_SIZE,
            BUFFER_RESERVE,
            PFC_ENABLED,
            PFC_ALPHA,
            PFC_XOFF,
            PFC_XON,
            PFC_HEADROOM,
            PFC_REACTION,
            ACK_EVERY,
            ACK_PRIORITY,
            NicProfile.KEY,
            TIMEOUT,
            RETRIES,
            FRAME_IPV6,
            FRAME_VLAN,
            FRAME_OVERHEAD,
            FRAME_ACK,
            FRAME_TELEMETRY);

    private ModelKeys() {}

    private static List<Parameter<?>> concatWithOtherKeys(Parameter<?>... modelKeys) {
        return Stream.of(Arrays.asList(modelKeys), SwitchKeys.ALL, LossKeys.ALL, CreditKeys.ALL, EventKeys.ALL)
                .flatMap(List::stream)
                .toList();
    }

    /** Returns the default settings with {@code overrides} applied. */
    public static Settings parseSettings(Map<String, String> overrides) {
        return Settings.of("scenario", ALL, overrides);
    }
}
