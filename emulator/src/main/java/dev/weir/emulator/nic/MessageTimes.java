package dev.weir.emulator.nic;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The post, start, completion and ideal times of all messages, by message index. They are reported times; see {@code ReportedClock}. */
public final class MessageTimes {
    public static final long UNSET = -1;

    /** Holds the scheduled time while the message is in its host's {@link PostQueue}. */
    public final long[] postedPs;

    /** When transmission of the first packet, or of the request, started. It is an engine time until the run ends. */
    public final long[] startedPs;

    public final long[] completedPs;

    /** The completion time on the idle fabric; {@link #UNSET} until the message is posted. */
    public final long[] idealPs;

    /** Whether a packet of an unreliable message was dropped. Any thread may set it; none clears it. */
    public final boolean[] isLost;

    /** The delays of each message whose last packet has been sent, until it completes. */
    final @Nullable MessageDelays[] openDelays;

    MessageTimes(int messageCount) {
        isLost = new boolean[messageCount];
        openDelays = new MessageDelays[messageCount];
        postedPs = new long[messageCount];
        startedPs = new long[messageCount];
        completedPs = new long[messageCount];
        idealPs = new long[messageCount];
        Arrays.fill(completedPs, UNSET);
        Arrays.fill(idealPs, UNSET);
    }
}
